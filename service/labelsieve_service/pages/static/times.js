// Labels that are dates or durations arrive as seconds.

export function asDuration(seconds) {
  const whole = Math.round(Math.abs(seconds));
  const parts = [Math.floor(whole / 60) % 60, whole % 60].map((part) => String(part).padStart(2, "0"));
  return `${seconds < 0 ? "-" : ""}${Math.floor(whole / 3600)}:${parts.join(":")}`;
}

const asDate = (seconds) => new Date(Math.round(seconds) * 1000).toISOString().replace("T", " ").replace(/( 00:00)?(:00)?\.000Z/, "");

// Undefined for plain numbers.
export const timeFormat = ({ time_kind }) => ({ date: asDate, duration: asDuration })[time_kind];
