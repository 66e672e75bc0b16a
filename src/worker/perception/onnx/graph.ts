import { closeSync, fsyncSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { create, toBinary, type MessageInitShape } from '@bufbuild/protobuf';
import {
  AttributeProto_AttributeType as AttributeType,
  ModelProtoSchema,
  TensorProto_DataLocation as DataLocation,
  TensorProto_DataType as DataType,
  type AttributeProtoSchema,
  type NodeProtoSchema,
  type TensorProtoSchema,
  type ValueInfoProtoSchema,
} from 'onnx-buf';

export { DataType };

/** The name of a tensor in a graph. */
export type Value = string;

type Data = Float32Array | Int8Array | Uint8Array | Int32Array | BigInt64Array;
type Attribute = number | number[] | string | { float: number };

export const MODEL_FILE = 'model.onnx';
const DATA_FILE = 'weights.bin';
const INLINE_BYTES = 1 << 14;
/** onnxruntime maps outside data into memory, which needs it aligned. */
const ALIGNMENT = 1 << 12;

function typeOf(data: Data) {
  if (data instanceof Float32Array) return DataType.FLOAT;
  if (data instanceof Int8Array) return DataType.INT8;
  if (data instanceof Uint8Array) return DataType.UINT8;
  return data instanceof Int32Array ? DataType.INT32 : DataType.INT64;
}

function attribute([name, value]: [string, Attribute]): MessageInitShape<typeof AttributeProtoSchema> {
  if (typeof value === 'number') return { name, type: AttributeType.INT, i: BigInt(value) };
  if (typeof value === 'string') return { name, type: AttributeType.STRING, s: new TextEncoder().encode(value) };
  if (Array.isArray(value)) return { name, type: AttributeType.INTS, ints: value.map(BigInt) };
  return { name, type: AttributeType.FLOAT, f: value.float };
}

/** Builds an ONNX model. Large tensors go to `storeData` as they are added, and are not held. */
export class Graph {
  private readonly nodes: MessageInitShape<typeof NodeProtoSchema>[] = [];
  private readonly constants: MessageInitShape<typeof TensorProtoSchema>[] = [];
  private readonly inputs: MessageInitShape<typeof ValueInfoProtoSchema>[] = [];
  private readonly outputs: MessageInitShape<typeof ValueInfoProtoSchema>[] = [];

  constructor(private readonly storeData?: (bytes: Uint8Array) => Record<string, string>) {}

  /** A dimension given as a name may differ from run to run. */
  input(name: string, elemType: DataType, dims: (number | string)[]): Value {
    const dim = dims.map((size) =>
      typeof size === 'string'
        ? { value: { case: 'dimParam' as const, value: size } }
        : { value: { case: 'dimValue' as const, value: BigInt(size) } },
    );
    this.inputs.push({ name, type: { value: { case: 'tensorType', value: { elemType, shape: { dim } } } } });
    return name;
  }

  output(name: string, value: Value, elemType = DataType.FLOAT) {
    this.nodes.push({ opType: 'Identity', input: [value], output: [name] });
    this.outputs.push({ name, type: { value: { case: 'tensorType', value: { elemType } } } });
  }

  constant(data: Data, dims = [data.length]): Value {
    const name = `constant${this.constants.length}`;
    const tensor = { name, dataType: typeOf(data), dims: dims.map(BigInt) };
    const bytes = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
    if (this.storeData && bytes.length > INLINE_BYTES) {
      const externalData = Object.entries(this.storeData(bytes)).map(([key, value]) => ({ key, value }));
      this.constants.push({ ...tensor, dataLocation: DataLocation.EXTERNAL, externalData });
    } else {
      this.constants.push({ ...tensor, rawData: bytes.slice() });
    }
    return name;
  }

  scalar(value: number) {
    return this.constant(Float32Array.of(value), []);
  }

  integers(...values: number[]) {
    return this.constant(BigInt64Array.from(values, BigInt));
  }

  /** `operator` is ONNX's name for it, or onnxruntime's own as `com.microsoft:Name`. */
  op(operator: string, input: Value[], attributes: Record<string, Attribute> = {}): Value {
    const [opType = '', domain = ''] = operator.split(':').reverse();
    const name = `${opType}${this.nodes.length}`;
    this.nodes.push({
      name,
      opType,
      domain,
      input,
      output: [name],
      attribute: Object.entries(attributes).map(attribute),
    });
    return name;
  }

  serialize() {
    const model = create(ModelProtoSchema, {
      irVersion: 9n,
      opsetImport: [{ version: 20n }, { domain: 'com.microsoft', version: 1n }],
      graph: { name: 'graph', node: this.nodes, initializer: this.constants, input: this.inputs, output: this.outputs },
    });
    return toBinary(ModelProtoSchema, model);
  }
}

/** Writes a model, with its weights beside it, into a new folder. */
export function writeGraph(folder: string, build: (graph: Graph) => void) {
  mkdirSync(folder);
  const data = openSync(join(folder, DATA_FILE), 'w');
  let end = 0;
  const graph = new Graph((bytes) => {
    const offset = Math.ceil(end / ALIGNMENT) * ALIGNMENT;
    writeFileSync(data, new Uint8Array(offset - end));
    writeFileSync(data, bytes);
    end = offset + bytes.length;
    return { location: DATA_FILE, offset: String(offset), length: String(bytes.length) };
  });
  try {
    build(graph);
    fsyncSync(data);
  } finally {
    closeSync(data);
  }
  writeFileSync(join(folder, MODEL_FILE), graph.serialize(), { flush: true });
}
