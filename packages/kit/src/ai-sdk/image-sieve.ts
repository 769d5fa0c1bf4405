import type { ContentPart, Message } from '@troupejs/core';
import { imageMeta } from 'image-meta';
import { plural } from '../text/reports.ts';
import { isImage } from './prompt.ts';
import type { ModelFacts } from './protocol.ts';

type Image = Extract<ContentPart, { type: 'image' }>;

const TAKES_NONE = /image[\w ]* (is|are) not supported|not support (image|vision)|support image input/i;
/** Each guess costs a request. */
const MOST_GUESSES = 12;
const REFUSED = 'An image that this model does not accept.';

/** Keeps the images that a model refuses out of its requests, and finds out which those are. */
export class ImageSieve {
  private readonly measures = new WeakMap<Image, Measure>();
  /** By their data. */
  private readonly refused = new Set<string>();
  private readonly accepted = new Set<string>();
  private sent: Image[] = [];
  /** The sets of images that are still to be tried as the cause of a refusal. The first is being left out now. */
  private guesses: Image[][] = [];

  sift(messages: readonly Message[], facts: ModelFacts, warn: (message: string) => void): Message[] {
    this.sent = [];
    const check = (image: Image): ContentPart => {
      const measure = this.measure(image);
      const objection = objectionTo(measure, facts);
      if (objection) warn(`an image is left out, because ${objection}.`);
      const isOut = this.refused.has(image.data) || this.guesses[0]?.some(({ data }) => data === image.data);
      const note = objection ? `An image is left out, because ${objection}.` : isOut && REFUSED;
      if (note) return { type: 'text', text: `[${note}]` };
      this.sent.push(image);
      // A file's name may lie about its type, and services check.
      return measure.mediaType && measure.mediaType !== image.mediaType
        ? { ...image, mediaType: measure.mediaType }
        : image;
    };
    return messages.map((message) => {
      if (message.role === 'assistant' || !message.content.some(isImage)) return message;
      const content = message.content.map((part) => (isImage(part) ? check(part) : part));
      return content.every((part, index) => part === message.content[index]) ? message : { ...message, content };
    });
  }

  /** Moves on to the next guess at what the service objects to, and describes it. */
  suspect(complaint: string): string | undefined {
    this.guesses = this.guesses.length > 0 ? this.guesses.slice(1) : this.guess(complaint);
    const [next] = this.guesses;
    return next && plural(next.length, 'image');
  }

  settle(): void {
    for (const { data } of this.guesses[0] ?? []) this.refused.add(data);
    for (const { data } of this.sent) this.accepted.add(data);
    this.guesses = [];
  }

  /** The fewest and likeliest first, so that a bad image takes no good one with it. */
  private guess(complaint: string): Image[][] {
    const sideOf = (image: Image): number => this.measure(image).side ?? Number.MAX_SAFE_INTEGER;
    const all = this.sent.toSorted((a, b) => sideOf(b) - sideOf(a) || b.data.length - a.data.length);
    const stated = Number(/(\d{3,}) ?(pixels|px)/i.exec(complaint)?.[1]);
    const fresh = all.filter(({ data }) => !this.accepted.has(data));
    const pairs = fresh
      .slice(0, 5)
      .flatMap((first, index, few) => few.slice(index + 1).map((second) => [first, second]));
    const small = [all.filter((image) => sideOf(image) > stated), ...fresh.map((image) => [image]), ...pairs];
    const guesses = TAKES_NONE.test(complaint) ? [all] : [...small.slice(0, MOST_GUESSES), fresh, all];
    const keyOf = (guess: Image[]): string => guess.map((image) => all.indexOf(image)).join();
    return [...new Map(guesses.map((guess) => [keyOf(guess), guess])).values()].filter((guess) => guess.length > 0);
  }

  private measure(image: Image): Measure {
    const measure = this.measures.get(image) ?? { bytes: image.data.length, ...readHeader(image) };
    this.measures.set(image, measure);
    return measure;
  }
}

interface Measure {
  readonly bytes: number;
  /** Both are absent when the header cannot be read. */
  readonly side?: number;
  readonly mediaType?: string;
}

function readHeader({ data }: Image): Omit<Measure, 'bytes'> {
  try {
    const { width = 0, height = 0, type = '' } = imageMeta(Buffer.from(data, 'base64'));
    return { side: Math.max(width, height), mediaType: `image/${type.replace('jpg', 'jpeg')}` };
  } catch {
    return {};
  }
}

function objectionTo({ side = 0, bytes }: Measure, { images, largestImage }: ModelFacts): string | undefined {
  if (images === false) return 'this model takes none';
  if (largestImage && side > largestImage.side)
    return `it is ${side} pixels long, and ${largestImage.side} is the most`;
  const megabytes = (largestImage?.bytes ?? Infinity) / 2 ** 20;
  return bytes / 2 ** 20 > megabytes ? `it is over ${megabytes} MiB once encoded` : undefined;
}
