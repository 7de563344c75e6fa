export const config = JSON.parse(document.getElementById("config").textContent);

const TIMEOUT_MS = 30_000;

/** The server understood the request and said no. Sending it again would not help. */
export class Refusal extends Error {}

/** The request may not have arrived. `message` is "offline" or "signed-out". */
export class Unsent extends Error {}

export async function post(action, body = {}) {
  // Read each time, because signing in again changes it.
  const csrfToken = document.cookie.match(/(?:^|; )garyeo_csrf=([^;]*)/)?.[1] ?? "";
  let response, answer;
  try {
    response = await fetch(`${config.api}${action}/`, {
      method: "POST",
      headers: { "Content-Type": "application/json", "X-CSRFToken": csrfToken },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    answer = response.status === 204 ? null : await response.json();
  } catch {
    throw new Unsent("offline");
  }
  if (response.ok) return answer;
  if ([401, 403].includes(response.status)) throw new Unsent("signed-out");
  if ([400, 404, 409].includes(response.status)) {
    throw new Refusal(answer.detail ?? Object.values(answer).flat().join(" "));
  }
  throw new Unsent("offline");
}
