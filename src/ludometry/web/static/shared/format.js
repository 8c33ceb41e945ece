// Numbers as the command line writes them.

export function percent(chance) {
  if (chance === 0 || chance === 1) return `${chance * 100}%`;
  if (chance < 1e-4) return `${(chance * 100).toPrecision(2)}%`;
  return chance < 0.99995 ? `${(chance * 100).toFixed(2)}%` : ">99.99%";
}

export function number(value, decimals = 0) {
  return value?.toLocaleString("en", { minimumFractionDigits: decimals, maximumFractionDigits: decimals }) ?? "–";
}

export function counted(count, singular, plural = `${singular}s`) {
  return `${number(count)} ${count === 1 ? singular : plural}`;
}

// What a link or a box has for a number, kept within bounds.
export function numberIn(text, least, most, otherwise) {
  const value = text.trim() ? Number(text) : NaN;
  return Number.isFinite(value) ? Math.min(Math.max(value, least), most) : otherwise;
}

export function newSeed() {
  return String(crypto.getRandomValues(new Uint32Array(1))[0]);
}
