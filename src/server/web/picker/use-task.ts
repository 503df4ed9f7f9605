import { useEffect, useRef, useState } from 'preact/hooks';
import type { ErrorDescription } from '../errors.js';
import { describeError } from '../errors.js';

export interface Task {
  error?: ErrorDescription;
  isRunning: boolean;
  /** Starts `action` after the earlier ones have finished. It never rejects: a failure sets `error`. */
  run(action: (signal: AbortSignal) => Promise<void>): Promise<void>;
}

/** Runs actions whose results are not stored with the job. They are aborted when the component unmounts. */
export function useTask(): Task {
  const [error, setError] = useState<ErrorDescription>();
  const [runningCount, setRunningCount] = useState(0);
  const [controller] = useState(() => new AbortController());
  const queue = useRef(Promise.resolve());
  useEffect(() => () => controller.abort(), [controller]);
  return {
    error,
    isRunning: runningCount > 0,
    run(action) {
      setError(undefined);
      setRunningCount((count) => count + 1);
      queue.current = queue.current
        .then(() => action(controller.signal))
        .catch((cause) => setError(describeError(cause)))
        .finally(() => setRunningCount((count) => count - 1));
      return queue.current;
    },
  };
}
