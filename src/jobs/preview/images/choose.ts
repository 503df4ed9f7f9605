import type { PreviewSession } from '../session.js';
import type { ImageCandidate } from './candidate.js';
import { canOutscore, hasEligibleSize, selectBestImage, selectUnprobedImage } from './candidate.js';
import type { ProbeResult } from './probe.js';
import { probeImage } from './probe.js';

const MAX_PROBES = 8;
/** With the icon probe, this makes four concurrent requests. */
const PROBE_CONCURRENCY = 3;
const MIN_BYTES = 4500;
const MAX_BYTES = 10_000_000;
/** The image types that a card may show. Below this density, an image is nearly blank or over-compressed. */
const MIN_BYTES_PER_PIXEL = new Map([
  ['image/jpeg', 0.025],
  ['image/png', 0.01],
  ['image/gif', 0.01],
  ['image/webp', 0.006],
  ['image/avif', 0.003],
]);

/** Chooses a card's image. Probe results are cached, so it can be called again with more candidates. */
export class ImageChooser {
  readonly #session: PreviewSession;
  readonly #probes = new Map<string, Promise<ProbeResult>>();

  constructor(session: PreviewSession) {
    this.#session = session;
  }

  async chooseImage(candidates: readonly ImageCandidate[]): Promise<ImageCandidate | undefined> {
    if (this.#session.options.probe === false) return selectUnprobedImage(candidates);
    for (const declared of candidates.filter(({ placement }) => !placement)) {
      const verified = await this.#verifyCandidate(declared);
      if (verified) return verified;
    }
    const searchResults = candidates.filter(({ placement }) => placement);
    const eligible: ImageCandidate[] = [];
    while (searchResults.some((candidate) => canOutscore(candidate, eligible))) {
      const verified = await Promise.all(
        searchResults.splice(0, PROBE_CONCURRENCY).map((candidate) => this.#verifyCandidate(candidate)),
      );
      eligible.push(...verified.filter((candidate) => candidate !== undefined));
    }
    return selectBestImage(eligible);
  }

  /** Returns the candidate with its actual type and dimensions, if it is still eligible. */
  async #verifyCandidate(candidate: ImageCandidate): Promise<ImageCandidate | undefined> {
    const { image, placement } = candidate;
    if (!this.#probes.has(image.url) && this.#probes.size < MAX_PROBES)
      this.#probes.set(image.url, probeImage(this.#session, image.url));
    const probeResult = (await this.#probes.get(image.url)) ?? 'broken';
    if (typeof probeResult === 'string')
      return probeResult === 'unknown' && !placement ? candidate : undefined;
    const { type, width, height, bytes } = probeResult;
    const verified = { ...candidate, image: { ...image, type, width, height } };
    const minBytesPerPixel = MIN_BYTES_PER_PIXEL.get(type);
    if (minBytesPerPixel === undefined || !hasEligibleSize(verified)) return undefined;
    if (!placement || bytes === undefined) return verified;
    return bytes >= Math.max(MIN_BYTES, width * height * minBytesPerPixel) && bytes <= MAX_BYTES
      ? verified
      : undefined;
  }
}
