// Numbers, ids and file names, as the page writes them.

export const count = (number) => number.toLocaleString("en-US");
export const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
export const percent = (share) => `${Math.round(100 * share)}%`;
export const chance = (probability) => (probability > 0.99 ? "over 99%" : percent(probability));

export const newId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(16);

export function withEnding(name, suffix, ending) {
  const [, stem, own] = name.match(/^(.*?)((?:\.\w+)?(?:\.gz)?)$/s);
  return `${stem}${suffix}${ending || own}`;
}

export function save(blob, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
