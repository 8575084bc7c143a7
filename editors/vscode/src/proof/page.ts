// Puts a page from the server under the webview's own content security policy.

import { randomBytes } from 'node:crypto';

const POLICY_ELEMENT = /<meta\s+http-equiv="Content-Security-Policy"(?:"[^"]*"|[^">])*>/i;
const STYLE_START = /<style(?=[\s>])/i;
const SCRIPT_START = '<script type="module"';

/** Nothing may load or run but the page's first style element and, if asked, its first module. */
export function securePage(html: string, { runsScript = false } = {}): string {
  const nonce = randomBytes(18).toString('base64');
  const scripts = runsScript ? `script-src 'nonce-${nonce}'; ` : '';
  const policy = `default-src 'none'; style-src 'nonce-${nonce}'; ${scripts}base-uri 'none'; form-action 'none'`;
  // A policy does not cover what comes before it, so it must not trail the style or the body.
  const policyAt = html.search(POLICY_ELEMENT);
  if (
    policyAt < 0 ||
    policyAt > html.search(STYLE_START) ||
    /<body/i.test(html.slice(0, policyAt))
  ) {
    throw new Error('the report from the server does not have the expected form');
  }
  return html
    .replace(POLICY_ELEMENT, `<meta http-equiv="Content-Security-Policy" content="${policy}">`)
    .replace(STYLE_START, `<style nonce="${nonce}"`)
    .replace(SCRIPT_START, `${SCRIPT_START} nonce="${nonce}"`);
}
