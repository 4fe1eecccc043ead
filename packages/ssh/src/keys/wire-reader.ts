/** Reads the data types of RFC 4251, section 5, one after another. It throws if the bytes end early. */
export class WireReader {
  readonly #bytes: Buffer;
  #offset = 0;

  constructor(bytes: Buffer) {
    this.#bytes = bytes;
  }

  get offset(): number {
    return this.#offset;
  }

  get isAtEnd(): boolean {
    return this.#offset === this.#bytes.length;
  }

  take(length: number): Buffer {
    const start = this.#offset;
    if (start + length > this.#bytes.length) throw new Error('it ends early');
    this.#offset += length;
    return this.#bytes.subarray(start, this.#offset);
  }

  byte(): number {
    return this.take(1).readUInt8();
  }

  uint32(): number {
    return this.take(4).readUInt32BE();
  }

  uint64(): bigint {
    return this.take(8).readBigUInt64BE();
  }

  /** Bytes that follow their length. */
  field(): Buffer {
    return this.take(this.uint32());
  }

  text(): string {
    return this.field().toString();
  }

  /** Repeats `read` until the bytes end. */
  rest<Item>(read: (reader: WireReader) => Item): Item[] {
    const items: Item[] = [];
    while (!this.isAtEnd) items.push(read(this));
    return items;
  }
}
