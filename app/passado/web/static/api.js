// Calls to the public API, by cookie.

const TRIES = 3;
const PATIENCE_MS = 15_000;
const UPLOAD_PATIENCE_MS = 300_000;

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** `status` is 0 if the server did not answer. */
export class Problem extends Error {
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }

  get passing() {
    return this.status === 0 || this.status === 429 || this.status > 500;
  }
}

export async function request(url, options) {
  let reply;
  try {
    reply = await fetch(url, { signal: AbortSignal.timeout(PATIENCE_MS), ...options });
  } catch {
    throw new Problem(0, "The server cannot be reached. Try again when it is back.");
  }
  if (reply.ok) return reply;
  const problem = await reply.json().catch(() => ({}));
  throw new Problem(reply.status, problem.detail ?? `The server answered ${reply.status}.`);
}

const read = (reply) => (reply.headers.get("content-type")?.includes("json") ? reply.json() : reply.text());
const newKey = () => `${Date.now()}-${Math.random()}`;

export class Api {
  #unanswered = new Map(); // a write keeps its key until the server has said what became of it

  constructor(base, holder) {
    Object.assign(this, { base, holder });
  }

  url(path, query = {}) {
    const given = Object.entries({ ...query, as: this.holder }).filter(([, value]) => value || value === 0);
    return `${this.base}${path}?${new URLSearchParams(given)}`;
  }

  async get(path, query) {
    return read(await request(this.url(path, query)));
  }

  /** A post that changes nothing. `body` is a file, a text, or a value to send as JSON. */
  async ask(path, body, query) {
    const raw = body instanceof Blob || typeof body === "string";
    const options = {
      method: "POST",
      headers: { "X-Requested-With": "passado" },
      body: raw ? body : JSON.stringify(body),
      signal: AbortSignal.timeout(raw ? UPLOAD_PATIENCE_MS : PATIENCE_MS),
    };
    return read(await request(this.url(path, query), options));
  }

  /** A write, carried out once however often the connection drops. */
  async send(path, value, { method = "POST", query } = {}) {
    const [url, body] = [this.url(path, query), JSON.stringify(value)];
    const key = this.#unanswered.get(url + body) ?? newKey();
    const headers = { "X-Requested-With": "passado", "Idempotency-Key": key };
    this.#unanswered.set(url + body, key);
    for (let tried = 1; ; tried++) {
      try {
        const result = await read(await request(url, { method, headers, body }));
        this.#unanswered.delete(url + body);
        return result;
      } catch (error) {
        if (error.passing === false) this.#unanswered.delete(url + body);
        if (!error.passing || tried === TRIES) throw error;
        await pause(400 * tried);
      }
    }
  }

  /** Swaps a token for a cookie, which no script can read. */
  async signIn(token) {
    if (!/^[ -~]+$/.test(token)) throw new Problem(401, "That is not a key or token of Passado’s.");
    await request(`${this.base}/session`, { method: "POST", headers: { Authorization: `Bearer ${token}` } });
  }
}

export const operator = new Api("/v1", "operator");
export const fightApi = (fight, holder) => new Api(`/v1/fights/${encodeURIComponent(fight)}`, holder);
