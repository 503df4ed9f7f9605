import { useEffect, useRef, useState } from 'preact/hooks';
import { Button } from '../../components/controls.js';
import { Notice } from '../../components/output.js';

/** A button that chooses a file. While it is mounted, the whole window accepts a dropped file. */
export function FileInput({ onFile }: { onFile(file: File): void }) {
  const input = useRef<HTMLInputElement>(null);
  const [isDragging, setDragging] = useState(false);
  const [warning, setWarning] = useState<string>();

  function acceptFiles(files: FileList | null | undefined): void {
    if (!files?.length) return;
    setWarning(files.length > 1 ? `One file is read at a time. Only ${files[0].name} was read.` : undefined);
    onFile(files[0]);
  }

  useEffect(() => {
    const controller = new AbortController();
    const handleDrag = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      setDragging(event.type === 'dragover' || event.relatedTarget !== null);
      if (event.type === 'drop') acceptFiles(event.dataTransfer.files);
    };
    for (const type of ['dragover', 'dragleave', 'drop'] as const)
      addEventListener(type, handleDrag, { signal: controller.signal });
    return () => controller.abort();
  });

  return (
    <>
      <Button onClick={() => input.current?.click()}>Choose a file</Button>
      <input
        ref={input}
        type="file"
        hidden
        onChange={({ currentTarget }) => {
          acceptFiles(currentTarget.files);
          // Choosing the same file again, after editing it, must also be a change.
          currentTarget.value = '';
        }}
      />
      {isDragging && <div class="drop-target">Drop a web page, PDF, Office file, e-book or email</div>}
      {warning && <Notice>{warning}</Notice>}
    </>
  );
}
