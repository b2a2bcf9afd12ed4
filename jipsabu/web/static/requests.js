// Talking to the server.

export const base = document.documentElement.dataset.base;
export const OFFLINE = "서버에 연결하지 못했습니다. 연결 상태를 확인한 뒤 다시 시도해 주세요.";
// The server sends something every 15 seconds, so a longer silence is a dead connection.
const SILENCE_MS = 40_000;

/** The server answered and said no. Any other error means that the connection failed. */
export class Refusal extends Error {
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

export const explain = (error) => (error instanceof Refusal ? error.message : OFFLINE);
export const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));

export async function call(url, { json, headers = {}, ...options } = {}) {
  if (json) {
    options.body = JSON.stringify(json);
    headers["Content-Type"] = "application/json";
  }
  const response = await fetch(url, { ...options, headers });
  if (response.ok) return response;
  // A reply that is not ours, such as a proxy's 502, fails here and counts as a lost connection.
  throw new Refusal(response.status, (await response.json()).detail);
}

/** Yields [name, data] for each server-sent event. EventSource cannot POST. */
export async function* events(url, options = {}, stop = new AbortController()) {
  let timer;
  const wait = () => {
    clearTimeout(timer);
    timer = setTimeout(() => stop.abort(), SILENCE_MS);
  };
  try {
    wait();
    const response = await call(url, { ...options, signal: stop.signal });
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let rest = "", chunk; !(chunk = await reader.read()).done; wait()) {
      const frames = (rest + chunk.value).split("\n\n");
      rest = frames.pop();
      for (const frame of frames) {
        const [, name, text] = /^event: (\w+)\ndata: (.*)$/s.exec(frame) ?? [];
        if (!name) continue;
        const data = JSON.parse(text);
        if (name === "error") throw new Refusal(data.status, data.detail);
        yield [name, data];
      }
    }
  } finally {
    clearTimeout(timer);
  }
}
