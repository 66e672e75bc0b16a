/**
 * COCO's trained classes by id, each followed by its true synonyms. The missing ids (door, window, desk and others)
 * are named in DETR's configuration but were never trained. A wider or narrower word, such as "table" for
 * "dining table" or "armchair" for "chair", is no synonym: its boxes would answer another question.
 */
// prettier-ignore
const CLASSES: Record<number, string> = {
  1: 'person|people|human', 2: 'bicycle', 3: 'car|automobile', 4: 'motorcycle|motorbike', 5: 'airplane|aeroplane',
  6: 'bus', 7: 'train', 8: 'truck|lorry|lorries', 9: 'boat', 10: 'traffic light|traffic signal|stoplight',
  11: 'fire hydrant|hydrant', 13: 'stop sign', 14: 'parking meter', 15: 'bench', 16: 'bird', 17: 'cat', 18: 'dog',
  19: 'horse', 20: 'sheep', 21: 'cow|cattle', 22: 'elephant', 23: 'bear', 24: 'zebra', 25: 'giraffe',
  27: 'backpack|rucksack', 28: 'umbrella', 31: 'handbag', 32: 'tie|necktie', 33: 'suitcase', 34: 'frisbee',
  35: 'skis|ski', 36: 'snowboard', 37: 'sports ball', 38: 'kite', 39: 'baseball bat',
  40: 'baseball glove|baseball mitt', 41: 'skateboard', 42: 'surfboard', 43: 'tennis racket|tennis racquet',
  44: 'bottle', 46: 'wine glass', 47: 'cup', 48: 'fork', 49: 'knife|knives', 50: 'spoon', 51: 'bowl', 52: 'banana',
  53: 'apple', 54: 'sandwich', 55: 'orange', 56: 'broccoli', 57: 'carrot', 58: 'hot dog', 59: 'pizza',
  60: 'donut|doughnut', 61: 'cake', 62: 'chair', 63: 'couch|sofa|settee', 64: 'potted plant|pot plant|houseplant',
  65: 'bed', 67: 'dining table|dinner table', 70: 'toilet', 72: 'tv|television|tv set|television set',
  73: 'laptop|laptop computer', 74: 'mouse|mice|computer mouse|computer mice',
  75: 'remote|remote control', 76: 'keyboard|computer keyboard', 77: 'cell phone|mobile phone',
  78: 'microwave|microwave oven', 79: 'oven', 80: 'toaster', 81: 'sink', 82: 'refrigerator|fridge', 84: 'book',
  85: 'clock', 86: 'vase', 87: 'scissors', 88: 'teddy bear', 89: 'hair drier|hair dryer|blow dryer', 90: 'toothbrush',
};

/** A name in lower case, with single spaces and without its article. */
export const plainName = (name: string) =>
  name
    .toLowerCase()
    .replace(/[\s_]+/g, ' ')
    .trim()
    .replace(/^(an?|the) /, '');

const spelling = (name: string) => plainName(name).replace(/[ -]/g, '');
const plural = (word: string) => (/(s|ch|sh)$/.test(word) ? `${word}es` : `${word}s`);

const IDS = new Map(
  Object.entries(CLASSES).flatMap(([id, names]) =>
    names
      .split('|')
      .flatMap((name) => [name, plural(name)])
      .map((name) => [spelling(name), Number(id)]),
  ),
);

/** The id of the trained class that a name means, if there is one. */
export const cocoClass = (name: string) => IDS.get(spelling(name));

/** The names of trained classes in these texts, one for each class. A longer name hides the words that it is made of. */
export function namesIn(texts: readonly string[]) {
  const names = new Map<number, string>();
  for (const words of texts.map((text) => text.toLowerCase().match(/[a-z]+/g) ?? [])) {
    for (let at = 0; at < words.length; at++) {
      const length = [2, 1].find((length) => cocoClass(words.slice(at, at + length).join(' ')) !== undefined);
      if (length === undefined) continue;
      const name = plainName(words.slice(at, at + length).join(' '));
      names.set(cocoClass(name) ?? 0, name);
      at += length - 1;
    }
  }
  return [...names.values()];
}
