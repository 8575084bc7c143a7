// Elements. A string gets into the page only as text.

import { present } from './lists.js';

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} classes
 * @param {(Node | string)[]} children
 */
export function element(tag, classes, ...children) {
  const made = document.createElement(tag);
  made.className = classes;
  made.append(...children);
  return made;
}

/**
 * @param {string} classes
 * @param {() => void} action
 * @param {(Node | string)[]} children
 */
export function button(classes, action, ...children) {
  const made = element('button', classes, ...children);
  made.addEventListener('click', action);
  return made;
}

/** @param {string} id */
export function byId(id) {
  return present(document.getElementById(id));
}

/**
 * One of the server's sentences, whose backticks mark code.
 * @param {string} text
 */
export function sentence(text) {
  return text.split('`').map((part, index) => (index % 2 === 0 ? part : element('code', '', part)));
}
