import { closeSync, openSync, readSync } from 'node:fs';
import * as z from 'zod';

export interface Floats {
  dims: number[];
  data: Float32Array;
}

const Entry = z.object({
  dtype: z.literal('F32'),
  shape: z.array(z.int()),
  data_offsets: z.tuple([z.int(), z.int()]),
});

/** A safetensors file, read one tensor at a time so that no model is ever in memory whole. */
export class Safetensors {
  private readonly descriptor: number;
  private readonly header: Record<string, unknown>;
  private readonly dataStart: number;

  constructor(file: string) {
    this.descriptor = openSync(file, 'r');
    const headerLength = Number(new DataView(this.bytes(0, 8)).getBigUint64(0, true));
    const header: unknown = JSON.parse(new TextDecoder().decode(this.bytes(8, headerLength)));
    this.header = z.record(z.string(), z.unknown()).parse(header);
    this.dataStart = 8 + headerLength;
  }

  has(name: string) {
    return name in this.header;
  }

  /** The names `prefix.0`, `prefix.1` and so on, of the numbered blocks that the file holds. */
  blocks(prefix: string) {
    const keys = Object.keys(this.header);
    const names: string[] = [];
    while (keys.some((key) => key.startsWith(`${prefix}.${names.length}.`))) names.push(`${prefix}.${names.length}`);
    return names;
  }

  dims(name: string) {
    return this.entry(name).shape;
  }

  read(name: string): Floats {
    const { shape, data_offsets } = this.entry(name);
    const [start, end] = data_offsets;
    return { dims: shape, data: new Float32Array(this.bytes(this.dataStart + start, end - start)) };
  }

  close() {
    closeSync(this.descriptor);
  }

  private entry(name: string) {
    const entry = Entry.safeParse(this.header[name]);
    if (!entry.success) throw new Error(`The weights hold no float32 tensor named ${name}.`);
    return entry.data;
  }

  private bytes(position: number, length: number) {
    const bytes = new Uint8Array(length);
    readSync(this.descriptor, bytes, 0, length, position);
    return bytes.buffer;
  }
}
