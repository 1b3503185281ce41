// Runs after SimCord's own script. page.py supplies COMPLETE_COMMANDS.

// Enter sends a command that needs no options. Tab or a click still opens its options.
document.addEventListener("keydown", (event) => {
  const input = event.target;
  if (event.key !== "Enter" || event.shiftKey || input.id !== "channel-composer-input") return;
  if (!COMPLETE_COMMANDS.includes(input.value.trim().toLowerCase())) return;
  event.preventDefault();
  event.stopPropagation();
  input.dispatchEvent(new KeyboardEvent("keydown", { key: "Escape" })); // closes the pop-up
  input.form.requestSubmit();
}, true);

// SimCord drops a line that is sent while the page is busy, as it is just after loading.
let sent = null;
let waiting = null;
document.addEventListener("submit", (event) => {
  const input = event.target.querySelector("#channel-composer-input");
  if (!input) return;
  const line = input.value;
  clearTimeout(waiting);
  if (!actions.admissionBlocked()) {
    sent = line;
  } else if (line !== sent || state.pendingAction?.kind !== "send_message") {
    waiting = setTimeout(() => input.value === line && input.form.requestSubmit(), 50);
  }
}, true);

// Follow the reply that is new or newly reworded, until the reader moves the page.
const PICTURE = "img.attachment-image, img.gallery-image";
const TEXT = ".message-content, .text-display";
const wording = new Map();
let followed = null;

function keepInView() {
  if (!followed?.isConnected) return;
  if (followed === ui.messageList.lastElementChild) ui.newMessages.hidden = true;
  const view = ui.timeline.getBoundingClientRect();
  const reply = followed.getBoundingClientRect();
  const picture = followed.querySelector(PICTURE)?.getBoundingClientRect();
  // All of the reply if it fits, or else its start; but the picture comes before either.
  let shift = Math.min(Math.max(reply.bottom - view.bottom, 0), reply.top - view.top);
  if (picture) shift = Math.min(Math.max(shift, picture.bottom - view.bottom), picture.top - view.top);
  ui.timeline.scrollTop += shift;
}

new MutationObserver(() => {
  for (const reply of ui.messageList.querySelectorAll("article[data-message-id]")) {
    const text = [...reply.querySelectorAll(TEXT)].map((part) => part.textContent).join();
    if (wording.get(reply.dataset.messageId) !== text) {
      followed = reply;
      ui.messageList.style.minHeight = "";
    }
    wording.set(reply.dataset.messageId, text);
  }
  requestAnimationFrame(keepInView);
}).observe(ui.messageList, { childList: true, subtree: true });

const resizes = new ResizeObserver(() => requestAnimationFrame(keepInView));
resizes.observe(ui.messageList);
resizes.observe(ui.timeline);
for (const type of ["wheel", "pointerdown", "keydown"]) {
  ui.timeline.addEventListener(type, () => { followed = null; }, { passive: true });
}

// Opening a menu draws its reply again. For a moment it has no picture, and the page would jump.
ui.timeline.addEventListener("pointerdown", () => {
  ui.messageList.style.minHeight = `${ui.messageList.offsetHeight}px`;
});
