// The editor around the page. An offline page has none.

/** @import { FromPage, Growth, ToPage } from './data.js' */

export class Host {
  /** @type {(() => void) | undefined} */
  onProgramChanged;
  /** @type {{ resolve: (growth: Growth) => void, reject: (error: Error) => void }[]} */
  #waiting = [];

  /** @param {(message: FromPage) => void} post */
  constructor(post) {
    this.post = post;
    window.addEventListener('message', (/** @type {MessageEvent<ToPage>} */ { data }) => {
      if (data.kind === 'grown') this.#waiting.shift()?.resolve(data.growth);
      else if (data.kind === 'failed') this.#waiting.shift()?.reject(new Error(data.reason));
      else this.onProgramChanged?.();
    });
  }

  static find() {
    if (typeof acquireVsCodeApi === 'undefined') return undefined;
    const api = acquireVsCodeApi();
    return new Host((message) => api.postMessage(message));
  }

  /**
   * The editor answers in the order of asking.
   * @param {number[]} states
   * @param {number} more
   * @returns {Promise<Growth>}
   */
  expand(states, more) {
    this.post({ kind: 'expand', states, more });
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }
}
