// Copies a project's files into chunks that other projects can share. A browser writes each stored blob to a file of its
// own, so small files are joined. The cuts depend on the contents alone (content-defined chunking with a gear hash), so a
// change moves only the cuts near it, in a folder as well as inside an archive.

export interface Named {
  path: string;
  contents: Blob;
  /** When the user's file was last changed. */
  modified?: number;
}

export interface Chunk {
  /** Only finds candidates. Chunks count as equal once `haveSameBytes` says so. */
  checksum: string;
  contents: Blob;
}

/** Lists the files, whose bytes lie end to end. */
export type FileIndex = { path: string; size: number; modified?: number }[];

export class UnreadableFiles extends Error {}

/** A file of this size has chunks to itself, so it is shared whole whatever lies beside it. */
const LARGE_FILE_BYTES = 1 << 18;
/** The mean distance between possible cuts, as a power of two. A new build changes small files here and there. */
const [SMALL_FILES_BITS, LARGE_FILE_BITS] = [17, 19];
/** The page goes on while a read is under way, and this many bytes take a few milliseconds between two reads. */
const READ_BYTES = 1 << 20;
/** Each slice of a blob is a call to another process, so thousands at once would freeze the page. */
const SLICES_PER_TASK = 100;

/** A fixed pseudo-random number for each byte. With other numbers, nothing would be shared with earlier projects. */
const GEARS = Int32Array.from({ length: 256 }, (_, byte) => {
  const mixed = Math.imul(byte + 1, 0x9e3779b1);
  return Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b);
});

/** The blobs of each copy with its chunks, by the first blob, so that a copy is not copied again. */
const copies = new WeakMap<Blob, { blobs: Blob[]; chunks: Chunk[] }>();

export function indexOf(files: Named[]): FileIndex {
  return files.map(({ path, contents, modified }) => ({ path, size: contents.size, modified }));
}

export async function filesIn(blobs: Blob[], index: FileIndex): Promise<Named[]> {
  const [bytes, files] = [new Blob(blobs), [] as Named[]];
  let end = 0;
  for (const { path, size, modified } of index) {
    files.push({ path, modified, contents: bytes.slice(end, (end += size)) });
    if (files.length % SLICES_PER_TASK === 0) await nextTask();
  }
  return files;
}

/** A timer would take a second in a hidden tab. */
function nextTask(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => (port1.onmessage = resolve)).finally(() => port1.close());
}

/** A chosen file is only a handle, which the next build makes unreadable. A private window would store just that handle. */
export async function copyIntoChunks(files: Named[]): Promise<{ files: Named[]; chunks: Chunk[] }> {
  const known = files[0] && copies.get(files[0].contents);
  if (known?.blobs.length === files.length && files.every(({ contents }, rank) => contents === known.blobs[rank])) return { files, chunks: known.chunks };

  const [index, chunks] = [indexOf(files), [] as Chunk[]];
  let small: Blob[] = [];
  for (const { contents } of files) {
    if (contents.size < LARGE_FILE_BYTES) {
      small.push(contents);
      continue;
    }
    chunks.push(...(await cut(new Blob(small), SMALL_FILES_BITS)), ...(await cut(contents, LARGE_FILE_BITS)));
    small = [];
  }
  chunks.push(...(await cut(new Blob(small), SMALL_FILES_BITS)));

  const copied = await filesIn(chunks.map(({ contents }) => contents), index);
  if (copied[0]) copies.set(copied[0].contents, { blobs: copied.map(({ contents }) => contents), chunks });
  return { files: copied, chunks };
}

/** Each chunk but the last has from a quarter of 2 ** `bits` bytes to four times as many. */
async function cut(whole: Blob, bits: number): Promise<Chunk[]> {
  const [least, most, chunks] = [1 << (bits - 2), 1 << (bits + 2), [] as Chunk[]];
  let [parts, size, gear, checksum] = [[] as Uint8Array<ArrayBuffer>[], 0, 0, 0];
  for (let offset = 0; offset < whole.size; offset += READ_BYTES) {
    const bytes = await bytesOf(whole.slice(offset, offset + READ_BYTES)).catch(() => Promise.reject(new UnreadableFiles()));
    const last = whole.size - offset - 1;
    let start = 0;
    for (let at = 0; at < bytes.length; at++) {
      const mixed = GEARS[bytes[at] ?? 0] ?? 0;
      // The high bits of the gear hash depend on the last 32 bytes and no others.
      gear = ((gear << 1) + mixed) | 0;
      checksum = Math.imul(checksum ^ mixed, 0x01000193);
      if (++size < most && at !== last && (size < least || gear >>> (32 - bits) !== 0)) continue;
      chunks.push({ checksum: `${size}-${checksum >>> 0}`, contents: new Blob([...parts, bytes.subarray(start, at + 1)]) });
      [parts, size, checksum, start] = [[], 0, 0, at + 1];
    }
    parts.push(bytes.subarray(start));
  }
  return chunks;
}

/** A blob that cannot be read equals none. */
export async function haveSameBytes(one: Blob, other: Blob): Promise<boolean> {
  const [these, those] = await Promise.all([one, other].map(bytesOf)).catch(() => []);
  if (!these || these.length !== those?.length) return false;
  for (let at = 0; at < these.length; at++) if (these[at] !== those[at]) return false;
  return true;
}

async function bytesOf(blob: Blob): Promise<Uint8Array<ArrayBuffer>> {
  return new Uint8Array(await blob.arrayBuffer());
}
