import type { BoxTree, TokenWeights } from '../src/core/content/linear-model.js';
import {
  computeLinearScores,
  getCheckByte,
  packEntry,
  quantizeWeight,
  SLOT_BITS,
  TOKEN_SLOT_COUNT,
} from '../src/core/content/linear-model.js';
import { sigmoid } from '../src/core/content/score-summary.js';
import type { PageTokens, TokenLists } from '../src/core/content/tokens.js';
import { TOKEN_BITS } from '../src/core/content/tokens.js';
import type { BlockLabels } from './labels.js';
import { createSeededRandom, toShuffled } from './random.js';

export interface TokenExample extends BlockLabels {
  readonly tokens: PageTokens;
  readonly distinctTokens: Int32Array;
  readonly boxTree: BoxTree;
  readonly site: string;
}

/** A token that occurs on fewer sites is specific to them and does not generalize. */
const MIN_SITES = 3;
const FIT_COUNT = 3;
const EPOCH_COUNT = 4;
const LEARNING_RATE = 0.06;
/** Adagrad's initial accumulator value, which limits the step size of rare tokens. */
const INITIAL_ACCUMULATOR = 0.02;
/** Each update hides this ratio of a page's tokens, so that the model cannot depend on a few of them. */
const DROPOUT_RATE = 0.15;

/**
 * Regularizes the per-page offset, which absorbs the labeller's bias towards including or excluding blocks.
 */
const OFFSET_L2_PENALTY = 2;
const getSlot = (token: number) => token & (TOKEN_SLOT_COUNT - 1);

/** An example and the slots of its known tokens. */
interface IndexedExample {
  readonly example: TokenExample;
  readonly slots: Int32Array;
}

/** Averages several fits, because each depends on the order of the examples. */
export function trainLinearModel(examples: readonly TokenExample[]): TokenWeights {
  const slotTokens = chooseTokens(examples);
  const checkBytes = Int16Array.from(slotTokens, (token) => Math.max(0, token) >> SLOT_BITS);
  const indexedExamples = examples.map((example) => ({
    example,
    slots: example.distinctTokens.filter((token) => slotTokens[getSlot(token)] === token).map(getSlot),
  }));
  const random = createSeededRandom(1);
  const fits = Array.from({ length: FIT_COUNT }, () => fitWeights(indexedExamples, checkBytes, random));
  const getMeanWeight = (slot: number) => fits.reduce((sum, weights) => sum + weights[slot], 0) / FIT_COUNT;
  return checkBytes.map((checkByte, slot) =>
    packEntry(checkByte, quantizeWeight(getMeanWeight(slot) * (1 - DROPOUT_RATE))),
  );
}

/** Fits a logistic regression with Adagrad, one page per update. */
function fitWeights(
  indexedExamples: readonly IndexedExample[],
  checkBytes: Int16Array,
  random: () => number,
): Float32Array {
  const tokenWeights = checkBytes.slice();
  const weights = new Float32Array(TOKEN_SLOT_COUNT);
  const squaredGradientSums = new Float32Array(TOKEN_SLOT_COUNT).fill(INITIAL_ACCUMULATOR);
  const gradients = new Float32Array(TOKEN_SLOT_COUNT);
  for (let epoch = 0; epoch < EPOCH_COUNT; epoch++) {
    for (const { example, slots } of toShuffled(indexedExamples, random)) {
      for (const slot of slots) {
        gradients[slot] = 0;
        // Corrupting the check byte makes the token unknown.
        if (random() < DROPOUT_RATE) tokenWeights[slot] ^= 1;
      }
      addGradients(example, tokenWeights, gradients);
      for (const slot of slots) {
        squaredGradientSums[slot] += gradients[slot] ** 2;
        weights[slot] -= (LEARNING_RATE * gradients[slot]) / Math.sqrt(squaredGradientSums[slot]);
        tokenWeights[slot] = packEntry(checkBytes[slot], quantizeWeight(weights[slot]));
      }
    }
  }
  return weights;
}

export function listDistinctTokens({ boxes, markup, text }: PageTokens): Int32Array {
  const allTokens = Int32Array.from([...boxes.tokens, ...markup.tokens, ...text.tokens]).sort();
  return allTokens.filter((token, index) => token !== allTokens[index - 1]);
}

/** Returns, per slot, the token that occurs on the most sites, or -1. */
function chooseTokens(examples: readonly TokenExample[]): Int32Array {
  const siteCounts = new Uint16Array(1 << TOKEN_BITS);
  const lastSiteIds = new Uint16Array(1 << TOKEN_BITS);
  const slotTokens = new Int32Array(TOKEN_SLOT_COUNT).fill(-1);
  let siteId = 0;
  let siteName = '';
  for (const example of examples.toSorted((a, b) => (a.site < b.site ? -1 : Number(a.site > b.site)))) {
    if (example.site !== siteName) [siteId, siteName] = [siteId + 1, example.site];
    for (const token of example.distinctTokens) {
      if (lastSiteIds[token] === siteId) continue;
      lastSiteIds[token] = siteId;
      if (++siteCounts[token] < MIN_SITES) continue;
      const currentToken = slotTokens[getSlot(token)];
      if (currentToken < 0 || siteCounts[token] > siteCounts[currentToken])
        slotTokens[getSlot(token)] = token;
    }
  }
  return slotTokens;
}

/** The backward pass of `computeLinearScores`. A box's tokens receive the errors of all blocks inside it. */
function addGradients(
  { tokens, boxTree, targets, weights }: TokenExample,
  tokenWeights: TokenWeights,
  gradients: Float32Array,
): void {
  const { parentIndexes, blockBoxIndexes } = boxTree;
  const { total } = computeLinearScores(tokens, boxTree, tokenWeights);
  const offset = estimatePageOffset(total, targets, weights);
  const blockErrors = new Float32Array(blockBoxIndexes.length);
  const boxErrors = new Float32Array(parentIndexes.length);
  for (let block = 0; block < blockBoxIndexes.length; block++) {
    blockErrors[block] = weights[block] * (sigmoid(total[block] + offset) - targets[block]);
    boxErrors[blockBoxIndexes[block]] += blockErrors[block];
  }
  for (let box = parentIndexes.length - 1; box > 0; box--) boxErrors[parentIndexes[box]] += boxErrors[box];
  accumulateTokenGradients(tokens.text, blockErrors, tokenWeights, gradients);
  accumulateTokenGradients(tokens.markup, blockErrors, tokenWeights, gradients);
  accumulateTokenGradients(tokens.boxes, boxErrors, tokenWeights, gradients);
}

/** Returns one Newton step towards the log-odds offset that best fits a page's labels. */
function estimatePageOffset(scores: Float32Array, targets: Float32Array, weights: Float32Array): number {
  let gradient = 0;
  let hessian = OFFSET_L2_PENALTY;
  for (let block = 0; block < scores.length; block++) {
    const probability = sigmoid(scores[block]);
    gradient += weights[block] * (probability - targets[block]);
    hessian += weights[block] * probability * (1 - probability);
  }
  return -gradient / hessian;
}

function accumulateTokenGradients(
  { tokens, starts }: TokenLists,
  errors: Float32Array,
  tokenWeights: TokenWeights,
  gradients: Float32Array,
): void {
  for (let list = 0; list < errors.length; list++) {
    for (let tokenIndex = starts[list]; tokenIndex < starts[list + 1]; tokenIndex++) {
      const slot = getSlot(tokens[tokenIndex]);
      gradients[slot] +=
        +(getCheckByte(tokenWeights[slot]) === tokens[tokenIndex] >> SLOT_BITS) * errors[list];
    }
  }
}
