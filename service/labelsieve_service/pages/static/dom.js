// Text from users reaches the page only through `element` and `textContent`, so it is never read as markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const count = (number) => number.toLocaleString("en-US");
export const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;

export async function request(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error("labelsieve does not answer. Is it still running?");
  });
  if (!response.ok) {
    const problem = await response.json().catch(() => ({}));
    throw Object.assign(new Error(problem.detail ?? response.statusText), { status: response.status });
  }
  return response;
}
