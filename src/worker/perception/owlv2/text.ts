import { readFile } from 'node:fs/promises';
import { Tokenizer } from '@huggingface/tokenizers';
import { Tensor } from 'onnxruntime-node';
import * as z from 'zod';
import type { Report } from '../../api';
import { floats, openSession } from '../onnx/sessions';
import { checkpointFolder, weightFile, type WeightSource } from '../weights';
import { TEXT } from './network';

const MOST_TOKENS = 16;

/** CLIP's tokenizer. The start and end marks are added by id, so the same letters in a name stay text. */
function clipTokenizer(vocabJson: string, mergesText: string) {
  const vocab = z.record(z.string(), z.int()).parse(JSON.parse(vocabJson));
  const marks = z.tuple([z.int(), z.int()]).parse([vocab['<|startoftext|>'], vocab['<|endoftext|>']]);
  const merges = mergesText.trim().split('\n').slice(1);
  const words = String.raw`'s|'t|'re|'ve|'m|'ll|'d|[\p{L}]+|[\p{N}]|[^\s\p{L}\p{N}]+`;
  const tokenizer = new Tokenizer(
    {
      model: { type: 'BPE', vocab, merges, end_of_word_suffix: '</w>', unk_token: '<|endoftext|>' },
      normalizer: { type: 'Sequence', normalizers: [{ type: 'NFC' }, { type: 'Lowercase' }] },
      pre_tokenizer: {
        type: 'Sequence',
        pretokenizers: [
          { type: 'Split', pattern: { Regex: words }, behavior: 'Removed', invert: true },
          { type: 'ByteLevel', add_prefix_space: false },
        ],
      },
      added_tokens: [],
      post_processor: null,
      decoder: null,
    },
    {},
  );
  return (text: string) => [marks[0], ...tokenizer.encode(text).ids, marks[1]];
}

const tokenizers = new Map<string, ReturnType<typeof clipTokenizer>>();

async function openTokenizer(source: WeightSource, report: Report) {
  const read = async (name: string) => readFile(await weightFile(source, name, report), 'utf8');
  const folder = checkpointFolder(source);
  const tokenizer = tokenizers.get(folder) ?? clipTokenizer(await read('vocab.json'), await read('merges.txt'));
  tokenizers.set(folder, tokenizer);
  return tokenizer;
}

/** A phrase's embedding, or nothing if it is too long: cutting it short would search for something else. */
export async function embedPhrase(source: WeightSource, phrase: string, report: Report) {
  const tokens = (await openTokenizer(source, report))(phrase);
  if (tokens.length > MOST_TOKENS) return undefined;
  const session = await openSession(source, TEXT, 'cpu', report);
  const row = (values: number[]) => new Tensor('int64', values, [1, values.length]);
  const { embedding } = await session.run({ tokens: row(tokens), positions: row([...tokens.keys()]) });
  return floats(embedding);
}
