// Small helpers that the page's scripts share.
export const $ = (selector) => document.querySelector(selector);
export const element = (tag, values) => Object.assign(document.createElement(tag), values);
export const fights = (count) => `${count} fight${count === 1 ? "" : "s"}`;

/** Reads the description that the build put into a kit's index.html. */
export const kitIn = (page) => JSON.parse(page.querySelector("#kit").textContent);
