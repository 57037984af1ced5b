// Labels as a person reads and types them. The host holds each as text, or as a list of tags.

const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const DATE = /^\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d)?$/;
const DURATION = /^(-?)(\d{1,6}):([0-5]\d):([0-5]\d)$/;
const FORMULA = /^(=|@|[-+].*[(!|])/;

export const EXAMPLES = { numbers: "1234.5", dates: "2024-03-31 18:05:00 (in UTC if the file has zones)", durations: "1:05:00" };

export function labelText(label) {
  if (Array.isArray(label)) return label.join(", ") || "no tags";
  return label === "" ? "no label" : label;
}

// NaN if the text is not one of its kind. Dates and durations are in seconds.
export function numberIn(text, kind) {
  if (kind === "numbers") return NUMBER.test(text) && Number.isFinite(+text) ? +text : NaN;
  if (kind === "durations") {
    const [, sign, hours, minutes, seconds] = text.match(DURATION) ?? [];
    return (sign ? -1 : 1) * (3600 * hours + 60 * minutes + +seconds);
  }
  const moment = new Date(`${text.replace(" ", "T")}${text.includes(" ") ? "Z" : ""}`);
  return DATE.test(text) && !isNaN(moment) && moment.toISOString().startsWith(text.slice(0, 10)) ? moment / 1000 : NaN;
}

// Gives the `label` or an `error`. `unknown` is a class or tag that the data does not have.
export function readLabel(typed, { corrections: { kind }, classes, takes_new_classes, must_be_whole }) {
  const text = typed.trim();
  if (kind in EXAMPLES) {
    if (isNaN(numberIn(text, kind))) return { error: `That cannot be read as one of the ${kind}. The form is like this: ${EXAMPLES[kind]}` };
    if (must_be_whole && !Number.isInteger(+text)) return { error: "This column can hold only whole numbers." };
    return { label: kind === "numbers" ? String(+text) : text.replace(" 00:00:00", "") };
  }
  const known = (name) => {
    const like = classes.filter((other) => other.toLowerCase() === name.toLowerCase());
    return like.length === 1 ? like[0] : name;
  };
  const names = (kind === "tags" && !classes.includes(text) ? text.split(",") : [text]).map((name) => known(name.trim())).filter(Boolean);
  const unknown = names.find((name) => !classes.includes(name));
  if (!names.length && kind === "classes") return { error: "Type a class, or pick one." };
  if (unknown && (!takes_new_classes || FORMULA.test(unknown))) return { error: `There is no “${unknown}”; pick one from the list.` };
  return { label: kind === "tags" ? [...new Set(names)].sort() : names[0], unknown };
}
