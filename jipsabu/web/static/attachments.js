// The files that wait to go with the next question.

import { byId, onClick } from "./controls.js";
import { base, call, explain } from "./requests.js";

const limits = byId("composer").dataset;
const KINDS = {
  register: "등기부",
  lease: "계약서",
  building_ledger: "건축물대장",
  fixed_dates: "확정일자 부여현황",
  households: "전입세대확인서",
  sale_specification: "매각물건명세서",
  auction_notice: "경매·공매 통지서",
};
/** Each chip's upload, which settles to its id, or to null if it failed. */
const waiting = new Map();
/** The ids that this page stored and has not sent. */
const fresh = new Set();

export const hasFiles = () => waiting.size > 0;

/** Takes the files once all are read; null if one could not be, so that no question goes without it. */
export async function takeFiles() {
  if ((await Promise.all(waiting.values())).includes(null)) return null;
  const taken = new Map(waiting);
  const ids = await Promise.all(taken.values());
  if (ids.includes(null)) return null;
  for (const chip of taken.keys()) {
    waiting.delete(chip);
    chip.remove();
  }
  const unsent = ids.filter((id) => fresh.delete(id));
  function putBack() {
    unsent.forEach((id) => fresh.add(id));
    taken.forEach((upload, chip) => waiting.set(chip, upload));
    byId("files").prepend(...taken.keys());
  }
  return { ids, putBack };
}

export function acceptFiles({ changed, failed }) {
  function drop(chip) {
    waiting.delete(chip);
    chip.remove();
    changed();
  }

  /** Erases a file that was never sent, unless it was stored before or another chip holds it too. */
  async function cancel(chip) {
    const upload = waiting.get(chip);
    drop(chip);
    const id = await upload;
    if (!fresh.has(id) || (await Promise.all(waiting.values())).includes(id)) return;
    fresh.delete(id);
    await call(`${base}/api/uploads/${id}`, { method: "DELETE" }).catch((error) => failed(explain(error)));
  }

  async function upload(file, chip) {
    const body = new FormData();
    body.append("file", file);
    try {
      const read = await (await call(`${base}/api/uploads`, { method: "POST", body })).json();
      chip.querySelector("small").textContent = KINDS[read.kind] ?? `${read.pages}쪽`;
      if (!read.known) fresh.add(read.id);
      return read.id;
    } catch (error) {
      if (waiting.has(chip)) failed(`${file.name}: ${explain(error)}`);
      drop(chip);
      return null;
    }
  }

  function add(files) {
    failed("");
    for (const file of files) {
      if (waiting.size >= limits.maxFiles) {
        failed(`파일은 한 번에 ${limits.maxFiles}개까지 첨부할 수 있습니다.`);
      } else if (file.size > limits.maxUpload) {
        failed(`${file.name}: 파일이 너무 큽니다. ${limits.maxUpload / 2 ** 20}MB 이하로 줄여 주세요.`);
      } else {
        const chip = byId("file-chip").content.firstElementChild.cloneNode(true);
        chip.querySelector("span").textContent = file.name;
        chip.querySelector("button").onclick = () => {
          cancel(chip);
          byId("question").focus();
        };
        byId("files").append(chip);
        waiting.set(chip, upload(file, chip));
      }
    }
    changed();
  }

  onClick("#attach", () => byId("file").click());
  byId("file").addEventListener("change", ({ target }) => {
    add([...target.files]);
    target.value = "";
    byId("question").focus();
  });
  byId("question").addEventListener("paste", ({ clipboardData }) => {
    // Text copied from a word processor comes with a picture of itself.
    if (!clipboardData.types.includes("text/plain")) add([...clipboardData.files]);
  });
  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") add([...event.dataTransfer.files]);
    });
  }
}
