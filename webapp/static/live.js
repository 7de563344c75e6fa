// Keeps each element with an id and `data-live` as the server would render it now.

const INTERVAL_MS = 1500;

async function refresh() {
  const response = await fetch(location.href, { headers: { "X-Live": "1" } });
  if (!response.ok || response.redirected) return;
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const region of document.querySelectorAll("[data-live]")) {
    const replacement = fresh.getElementById(region.id);
    if (!replacement) continue;
    // A region that scripts draw in is replaced whole, and only when its version changes.
    if (!region.dataset.live) update(region, replacement);
    else if (region.dataset.live !== replacement.dataset.live) region.replaceWith(replacement);
  }
  dispatchEvent(new Event("refreshed"));
}

// Only what differs is touched, so that a button stays put between press and release.
function update(node, fresh) {
  if (node.name === "csrfmiddlewaretoken" || node.isEqualNode(fresh)) return;
  const isSameShape =
    node.nodeType === Node.ELEMENT_NODE &&
    node.cloneNode().isEqualNode(fresh.cloneNode()) &&
    node.childNodes.length === fresh.childNodes.length;
  if (!isSameShape) return node.replaceWith(fresh);
  const children = [...fresh.childNodes];
  [...node.childNodes].forEach((child, index) => update(child, children[index]));
}

async function poll() {
  // A restarting server answers a later poll.
  if (!document.hidden) await refresh().catch(() => {});
  setTimeout(poll, INTERVAL_MS);
}

setTimeout(poll, INTERVAL_MS);
