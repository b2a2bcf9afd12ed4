// The box to write in, the example questions, choices and 자동실행.

import { acceptFiles, hasFiles, takeFiles } from "./attachments.js";
import { byId, onClick } from "./controls.js";
import { ask } from "./thread.js";

const form = byId("composer");
const box = byId("question");
const daily = byId("daily");
let isSending = false;
let isRunningDaily = false;
/** The last turn asked for. Each waits for the one before it, so that answers keep their order. */
let latest = Promise.resolve();

function inTurn(work) {
  return (latest = latest.then(work));
}

function complain(text) {
  byId("problem").textContent = text ?? "";
  byId("problem").hidden = !text;
}

function refresh() {
  box.style.height = "auto";
  box.style.height = `${box.scrollHeight}px`;
  byId("send").ariaDisabled = String(isSending || !(box.value.trim() || hasFiles()));
}

function write(text) {
  box.value = text;
  refresh();
}

/** One message at a time. The user's own question ends 자동실행. */
async function sending(work) {
  isSending = true;
  isRunningDaily = false;
  daily?.remove();
  complain(null);
  refresh();
  await work();
  isSending = false;
  refresh();
}

function send() {
  const question = box.value.trim();
  if (isSending || !(question || hasFiles())) return;
  const length = [...question].length;
  if (length > form.dataset.maxQuestion) {
    const [used, most] = [length, Number(form.dataset.maxQuestion)].map((n) => n.toLocaleString());
    return complain(`질문이 너무 깁니다(${used}자). ${most}자 이내로 줄이거나 파일로 첨부해 주세요.`);
  }
  sending(async () => {
    const files = await takeFiles();
    if (!files) return;
    if (box.value.trim() === question) write("");
    const problem = await inTurn(() => ask(question, files.ids));
    if (problem) {
      // The words and files come back, and sending them again takes up the same request.
      files.putBack();
      write([question, box.value].filter(Boolean).join("\n"));
    }
    complain(problem);
  });
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  send();
});

box.addEventListener("keydown", (event) => {
  // An Enter that ends a Hangul syllable belongs to the input method. Safari marks it only by keyCode.
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
  event.preventDefault();
  send();
});
box.addEventListener("input", refresh);

onClick("[data-example]", (button) => {
  write(button.textContent);
  box.focus();
});

// What is being written, and the files waiting with it, stay in the box.
onClick("[data-choice]", (button) => {
  if (isSending) return;
  if (matchMedia("(pointer: fine)").matches) box.focus({ preventScroll: true });
  sending(async () => complain(await inTurn(() => ask(button.dataset.choice, []))));
});

let dailyDone = Number(daily?.dataset.done);
let isDailyLooping = false;
daily?.addEventListener("click", async (event) => {
  if (event.detail > 1) return; // The second half of a double click would stop what the first began.
  const questions = JSON.parse(daily.dataset.questions);
  const label = daily.querySelector("span");
  isRunningDaily = !isRunningDaily;
  if (isDailyLooping) return;
  isDailyLooping = true;
  complain(null);
  while (isRunningDaily && dailyDone < questions.length) {
    label.textContent = `자동실행 중 ${dailyDone + 1}/${questions.length} · 멈추기`;
    const problem = await inTurn(() => ask(questions[dailyDone], []));
    complain(problem);
    if (problem) break;
    dailyDone += 1;
  }
  dailyDone %= questions.length;
  label.textContent = dailyDone ? `자동실행 이어 하기 (${dailyDone}/${questions.length})` : "자동실행";
  isRunningDaily = isDailyLooping = false;
});

acceptFiles({ changed: refresh, failed: complain });
refresh();
// On a phone, focus would raise the keyboard over the examples.
if (matchMedia("(pointer: fine)").matches) box.focus({ preventScroll: true });
