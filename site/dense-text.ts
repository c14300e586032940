// Bytes as UTF-16 text that an HTML parser leaves alone, two to a character. Base64 would add 33%; this adds 4%.

const ESCAPE = 0x1b;
/** Flipping this bit turns every unsafe character into a safe one. */
const FLIP = 0x4000;

/** Markup and controls, halves of surrogate pairs, and byte order marks. */
function isUnsafe(unit: number): boolean {
  return unit < 0x80 || (unit >= 0xd800 && unit < 0xe000) || unit >= 0xfeff;
}

/** Gives the text's bytes, in little-endian order. */
export function encode(bytes: Uint8Array): Uint8Array {
  const units = new Uint16Array(Math.ceil(bytes.length / 2));
  new Uint8Array(units.buffer).set(bytes);
  const text = new Uint16Array(2 * units.length);
  let length = 0;
  for (const unit of units) {
    if (isUnsafe(unit)) text[length++] = ESCAPE;
    text[length++] = isUnsafe(unit) ? unit ^ FLIP : unit;
  }
  return new Uint8Array(text.buffer, 0, 2 * length);
}

/** Gives nothing if the text does not hold `size` bytes. */
export function decode(text: string, size: number): Uint8Array<ArrayBuffer> | undefined {
  const units = new Uint16Array(Math.ceil(size / 2));
  let [length, at] = [0, 0];
  for (; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    units[length++] = unit === ESCAPE ? text.charCodeAt(++at) ^ FLIP : unit;
  }
  return length === units.length && at === text.length ? new Uint8Array(units.buffer, 0, size) : undefined;
}
