import type { Progress } from '../../worker/api';
import { NOTHING, plus, type Amount } from './ledger';

const REPORT_MS = 100;

/** How far an evaluation is. `message` says it in words, with the time and the cost that are left. */
export interface Standing extends Progress {
  done: number;
  total: number;
}

function duration(ms: number) {
  const minutes = Math.round(ms / 60_000);
  if (ms < 90_000) return `${Math.ceil(ms / 1000)} s`;
  return minutes < 90 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

/** In the most telling unit that is known. */
export function amount({ calls, tokens, dollars }: Amount) {
  if (dollars > 0) return `$${dollars.toFixed(dollars < 0.1 ? 4 : 2)}`;
  return tokens > 0 ? `${compact.format(tokens)} tokens` : `${compact.format(Math.round(calls))} calls`;
}

/** Counts answers, and estimates the rest from those of this sitting. */
export class Tally {
  spent = NOTHING;
  private readonly started = performance.now();
  private answered = 0;
  private failed = 0;
  private reported = -Infinity;

  constructor(
    private readonly total: number,
    private readonly before: number,
    private readonly onProgress?: (standing: Standing) => void,
  ) {}

  add(answers: number, failed: number, spent: Amount) {
    this.answered += answers;
    this.failed += failed;
    this.spent = plus(this.spent, spent);
  }

  report(remark?: string) {
    const { total, answered, failed, spent } = this;
    const done = this.before + answered;
    const now = performance.now();
    if (now - this.reported < REPORT_MS && done < total) return;
    this.reported = now;
    const rest = (total - done) / answered;
    const left = plus(NOTHING, spent, rest);
    const parts = [
      `${done} of ${total}`,
      failed > 0 && `${failed} failed`,
      spent.calls > 0 && `${amount(spent)} spent`,
      answered > 0 && done < total && `${duration(rest * (now - this.started))} and ${amount(left)} left`,
      done < total && remark,
    ];
    this.onProgress?.({ message: parts.filter(Boolean).join(', '), done, total });
  }
}
