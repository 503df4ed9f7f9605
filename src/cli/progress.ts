import { SingleBar } from 'cli-progress';

/** `skipped` means that an earlier run already completed the item. */
export type ProgressOutcome = 'done' | 'failed' | 'skipped';

export interface ProgressOptions {
  /** The singular noun for the counted items, such as `URL` or `document`. */
  unit: string;
  /** If undefined, only the counts and the rate are drawn, without a bar or a remaining time. */
  total?: number;
  /** Disables the bar even on a terminal. */
  quiet?: boolean;
  stream?: NodeJS.WritableStream;
}

const BAR_WIDTH = 24;

/**
 * Counts the outcomes of a long job. Draws a progress bar only if `stream` (default: stderr) is a terminal.
 */
export class Progress {
  readonly counts: Record<ProgressOutcome, number> = { done: 0, failed: 0, skipped: 0 };
  /** May be set or updated while the job runs. */
  total: number | undefined;
  readonly #unit: string;
  readonly #stream: NodeJS.WritableStream;
  readonly #bar: SingleBar | undefined;
  readonly #startTimeMs = performance.now();

  constructor({ unit, total, quiet, stream = process.stderr }: ProgressOptions) {
    this.total = total;
    this.#unit = unit;
    this.#stream = stream;
    if (quiet || !('isTTY' in stream && stream.isTTY)) return;
    // `linewrap` truncates the bar instead of changing the terminal's mode, which a killed process could not
    // restore.
    this.#bar = new SingleBar({
      stream,
      format: () => this.#formatLine(),
      clearOnComplete: true,
      linewrap: true,
    });
    this.#bar.start(0, 0);
  }

  add(outcome: ProgressOutcome, count = 1): void {
    this.counts[outcome] += count;
  }

  /** Prints a line above the bar. */
  note(text: string): void {
    const bar = this.#bar?.isActive ? this.#bar : undefined;
    bar?.stop();
    this.#stream.write(`${text}\n`);
    bar?.start(0, 0);
  }

  /** Removes the bar and returns a summary such as `12 URLs in 4.0 s: 9 done, 1 failed, 2 skipped`. */
  finish(): string {
    this.#bar?.stop();
    const { done, failed, skipped } = this.counts;
    const parts = [`${done} done`, `${failed} failed`, ...(skipped ? [`${skipped} skipped`] : [])];
    return `${this.#formatCount(done + failed + skipped)} in ${formatDuration(this.#getElapsedSeconds())}: ${parts.join(', ')}`;
  }

  #formatLine(): string {
    const { done, failed, skipped } = this.counts;
    const count = done + failed + skipped;
    const ratePerSecond = (done + failed) / this.#getElapsedSeconds();
    const rateText =
      ratePerSecond >= 1 ? `${Math.round(ratePerSecond)}/s` : `${(ratePerSecond * 60).toFixed(1)}/min`;
    if (!this.total) return `${this.#formatCount(count)} | ${rateText} | ${failed} failed`;
    const filledWidth = Math.floor(BAR_WIDTH * Math.min(count / this.total, 1));
    const bar = '█'.repeat(filledWidth).padEnd(BAR_WIDTH, '░');
    const remainingText =
      ratePerSecond > 0 ? ` | ${formatDuration(Math.max(this.total - count, 0) / ratePerSecond)} left` : '';
    return `${bar} ${count}/${this.#formatCount(this.total)} | ${rateText} | ${failed} failed${remainingText}`;
  }

  #formatCount(count: number): string {
    return `${count} ${this.#unit}${count === 1 ? '' : 's'}`;
  }

  #getElapsedSeconds(): number {
    return (performance.now() - this.#startTimeMs) / 1000;
  }
}

function formatDuration(seconds: number): string {
  if (seconds < 60) return `${seconds.toFixed(1)} s`;
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${minutes} min ${Math.floor(seconds % 60)} s`;
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
