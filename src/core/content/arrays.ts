// A page needs about fifty small typed arrays, and a separate buffer for each costs a `malloc` and garbage
// collection time. They are allocated from shared slabs instead, as Node does for `Buffer`.

const SLAB_BYTES = 1 << 16;
const ALIGNMENT_BYTES = 8;

let slab = new ArrayBuffer(0);
let usedBytes = 0;
let byteOffset = 0;

/**
 * Reserves `byteLength` zeroed bytes. Returns their buffer, and sets `byteOffset` to their position in it.
 */
function allocateBytes(byteLength: number): ArrayBuffer {
  byteOffset = 0;
  if (byteLength > SLAB_BYTES / 4) return new ArrayBuffer(byteLength);
  if (usedBytes + byteLength > slab.byteLength) {
    slab = new ArrayBuffer(SLAB_BYTES);
    usedBytes = 0;
  }
  byteOffset = usedBytes;
  usedBytes += (byteLength + ALIGNMENT_BYTES - 1) & -ALIGNMENT_BYTES;
  return slab;
}

export const allocateInt8 = (length: number): Int8Array =>
  new Int8Array(allocateBytes(length), byteOffset, length);
export const allocateUint8 = (length: number): Uint8Array =>
  new Uint8Array(allocateBytes(length), byteOffset, length);
export const allocateInt32 = (length: number): Int32Array =>
  new Int32Array(allocateBytes(4 * length), byteOffset, length);
export const allocateFloat32 = (length: number): Float32Array =>
  new Float32Array(allocateBytes(4 * length), byteOffset, length);
export const allocateFloat64 = (length: number): Float64Array =>
  new Float64Array(allocateBytes(8 * length), byteOffset, length);
