// The list of messages, kept in step with what the server has stored.

import { activate } from "./answers.js";
import { refreshCase } from "./case.js";
import { byId, make } from "./controls.js";
import { Refusal, base, events, explain, pause } from "./requests.js";

const RETRY_MS = [500, 1500, 4000];
const list = byId("messages");
const page = byId("main").dataset;
let session = page.session || null;
let count = Number(page.count);
let isAwaited = "watch" in page;
let isAsking = false;
let watcher;

function parsed(html) {
  return make("template", { innerHTML: html }).content.firstElementChild;
}

function provisional(element) {
  element.dataset.provisional = "";
  return element;
}

const dropProvisional = () => list.querySelectorAll("[data-provisional]").forEach((one) => one.remove());
const toBottom = () => scrollTo(0, document.body.scrollHeight);
const isNearBottom = () => document.body.scrollHeight - scrollY - innerHeight < 240;

/** A long answer is read from its top, so the question goes to the top of the screen. */
function showLatest() {
  if (list.lastElementChild?.matches(".answer")) list.lastElementChild.previousElementSibling?.scrollIntoView();
  else toBottom();
}

function merge(stored) {
  if (stored.messages.length) dropProvisional();
  let next = null;
  for (const { id, html } of [...stored.messages].reverse()) {
    const known = byId(`m-${id}`);
    next = known ?? list.insertBefore(parsed(html), next);
    if (!known) activate(next);
  }
  if (!byId("desk").hidden && !stored.with_a_person) {
    list.append(make("p", { className: "note" }, "담당자 상담이 끝났습니다. 이제 다시 집사부가 답해 드립니다."));
  }
  byId("desk").hidden = !stored.with_a_person;
  count = stored.count;
  refreshCase();
}

/** Holds a connection only while a reply is awaited and the tab is in view. */
async function watch() {
  watcher?.abort();
  watcher = null;
  if (!isAwaited || isAsking || document.hidden) return;
  const mine = (watcher = new AbortController());
  try {
    const url = `${base}/page/watch/${encodeURIComponent(session)}?after=${count}`;
    for await (const [name, data] of events(url, {}, mine)) {
      if (watcher !== mine) return;
      if (name === "done") {
        isAwaited = false;
        dropProvisional();
        continue;
      }
      const follows = isNearBottom();
      merge(data);
      if (data.messages.length) byId("spoken").textContent = "새 메시지가 도착했습니다.";
      if (follows) showLatest();
    }
  } catch (error) {
    if (error.status === 404) isAwaited = false;
  }
  await pause(3000);
  if (watcher === mine) watch();
}

async function stream(request, view) {
  const options = { method: "POST", json: request };
  for await (const [name, data] of events(`${base}/page/ask?after=${count}`, options)) {
    if (name === "start") {
      session = data.session_id;
      history.replaceState(null, "", `${base}/c/${encodeURIComponent(session)}`);
      const masked = parsed(data.html);
      view.question.replaceWith(masked);
      view.question = masked;
      view.steps.replaceChildren();
      view.label.textContent = "답변을 준비하고 있습니다";
    } else if (name === "step" && view.working.isConnected) {
      const follows = isNearBottom();
      view.steps.append(parsed(data.html));
      if (follows) toBottom();
    } else if (name === "answer" && view.working.isConnected) {
      const answer = parsed(data.html);
      view.answer = byId(answer.id) ? null : answer;
      view.working.replaceWith(byId(answer.id) ?? answer);
      activate(answer);
      showLatest();
      byId("spoken").textContent = `답변이 도착했습니다. ${answer.querySelector(".prose").textContent}`;
    } else if (name === "stored") {
      merge(data);
      dropProvisional();
      byId("sessions").querySelector(".current, .empty")?.remove();
      byId("sessions").firstElementChild.prepend(parsed(data.session).firstElementChild);
      isAwaited = data.handed_off;
      return;
    }
  }
  throw new Error("The stream ended early.");
}

/** Every attempt carries the same request id, so the server answers the question once. */
async function attempt(request, view) {
  for (const wait of RETRY_MS) {
    try {
      return await stream(request, view);
    } catch (error) {
      if (error instanceof Refusal) throw error;
      view.label.textContent = "연결이 끊겨 다시 잇고 있습니다";
      await pause(wait);
    }
  }
  return stream(request, view);
}

let unfinished;

/** Resolves to null once the turn is stored, or to why it was not. */
export async function ask(question, attachments) {
  const content = JSON.stringify([question, attachments]);
  if (unfinished?.content !== content) {
    // crypto.randomUUID is absent over plain HTTP.
    const request_id = crypto.getRandomValues(new Uint32Array(4)).join("-");
    unfinished = { content, request: { question, attachments, request_id, session_id: session, profile: page.profile } };
  }
  const view = {
    question: provisional(make("article", { className: "message user" }, make("p", { className: "bubble" }, question))),
    steps: make("ol", { className: "step-list" }),
    label: make("p", { className: "pulse" }, "답변을 준비하고 있습니다"),
  };
  view.working = provisional(make("div", { className: "working" }, view.steps, view.label));
  isAsking = true;
  watch();
  if (byId("welcome")) byId("welcome").hidden = true;
  list.append(view.question, view.working);
  toBottom();
  try {
    await attempt(unfinished.request, view);
    unfinished = null;
    return null;
  } catch (error) {
    for (const shown of [view.question, view.working, view.answer]) shown?.remove();
    if (byId("welcome")) byId("welcome").hidden = list.children.length > 0;
    return explain(error);
  } finally {
    isAsking = false;
    watch();
  }
}

document.addEventListener("visibilitychange", watch);
activate(list);
if (list.children.length) showLatest();
watch();
