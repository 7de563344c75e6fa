// Shows the length of the queue at the slider's position.

const prospects = JSON.parse(document.getElementById("prospects").textContent);
const slider = document.querySelector("input[name=threshold]");

function show() {
  const prospect = prospects.find(({ threshold }) => threshold === slider.valueAsNumber);
  for (const output of document.querySelectorAll("[data-shows]")) {
    output.value = prospect[output.dataset.shows].toLocaleString();
  }
}

slider.addEventListener("input", show);
show();
