import { allocateInt32 } from './arrays.js';

/** A growable list of 32-bit integers, in one buffer that the garbage collector need not trace or copy. */
export class Int32List {
  values: Int32Array;
  length = 0;

  constructor(capacity: number) {
    this.values = allocateInt32(Math.max(capacity, 16));
  }

  push(value: number): void {
    if (this.length === this.values.length) this.grow();
    this.values[this.length++] = value;
  }

  toArray(): Int32Array {
    return this.values.subarray(0, this.length);
  }

  private grow(): void {
    const { values } = this;
    this.values = allocateInt32(values.length * 2);
    this.values.set(values);
  }
}
