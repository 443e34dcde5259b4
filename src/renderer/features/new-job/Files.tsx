import { FileCheck, FileDown, FileX, LoaderCircle, Paperclip } from 'lucide-react'
import { type ReactNode, useEffect, useEffectEvent, useId, useState } from 'react'
import { createPortal } from 'react-dom'
import { Button } from '../../ui/Button.tsx'
import { holdsFiles } from '../../ui/drops.ts'
import { Warnings } from '../../ui/Notice.tsx'
import { Text } from '../../ui/Text.tsx'
import type { HandedFile, HandedFiles, Taker } from './use-handed-files.ts'

/** While it is on screen, files can be dropped anywhere in the window. */
function DropTarget({ onDrop }: { onDrop: (files: File[]) => void }): ReactNode {
  // Each element that is crossed fires its own enter and leave.
  const [depth, setDepth] = useState(0)
  const onDrag = useEffectEvent((event: DragEvent) => {
    if (!holdsFiles(event) || !event.dataTransfer) return
    event.preventDefault()
    event.dataTransfer.dropEffect = 'copy'
    if (event.type === 'dragenter') setDepth((before) => before + 1)
    if (event.type === 'dragleave') setDepth((before) => Math.max(0, before - 1))
    if (event.type !== 'drop') return
    setDepth(0)
    onDrop([...event.dataTransfer.files])
  })
  useEffect(() => {
    const listening = new AbortController()
    for (const type of ['dragenter', 'dragover', 'dragleave', 'drop'] as const)
      document.addEventListener(type, (event) => onDrag(event), { signal: listening.signal })
    return () => listening.abort()
  }, [])
  return (
    depth > 0 &&
    createPortal(
      <div className="drop-target" aria-hidden>
        <p className="panel buttons">
          <FileDown />
          Drop to hand the files to this job
        </p>
      </div>,
      document.body,
    )
  )
}

interface ChooserProps {
  accepts: Taker['file']
  hint: string
  onChoose: (files: File[]) => void
}

export function FileChooser({ accepts: { label, extensions, most }, hint, onChoose }: ChooserProps): ReactNode {
  const hintId = useId()
  return (
    <div className="file-chooser buttons">
      <label className="button plain">
        <Paperclip />
        {label}…
        <input
          type="file"
          className="unseen"
          accept={extensions.join(',')}
          multiple={most > 1}
          aria-describedby={hintId}
          onChange={({ target }) => {
            onChoose([...(target.files ?? [])])
            // Otherwise choosing the same file again, once it is put right, would go unnoticed.
            target.value = ''
          }}
        />
      </label>
      <p id={hintId} className="hint">
        {hint}
      </p>
    </div>
  )
}

function FileRow({ handed, onRemove }: { handed: HandedFile; onRemove: () => void }): ReactNode {
  const { file, checked, problem } = handed
  const { summary, currency, warnings = [] } = checked?.check ?? {}
  // The name has just been said.
  const refusal = problem?.startsWith(`${file.name} `) ? `It${problem.slice(file.name.length)}` : `Not used. ${problem}`
  const Icon = problem ? FileX : checked ? FileCheck : LoaderCircle
  const priced = currency && !summary?.includes(currency) ? ` (${currency})` : ''
  return (
    <li data-tone={problem ? 'bad' : checked ? 'good' : 'neutral'}>
      <Icon />
      <div className="stack tight">
        <output>
          <strong>
            <Text>{file.name}</Text>
          </strong>{' '}
          <span className="verdict-on-file">
            <Text>{problem ? refusal : checked ? `${summary}${priced}` : 'Reading it…'}</Text>
          </span>
        </output>
        <Warnings warnings={warnings} />
      </div>
      <Button look="link" onPress={onRemove}>
        Remove<span className="unseen"> {file.name}</span>
      </Button>
    </li>
  )
}

/** All the job's files, and both ways to add one. */
export function Files({ files: { all, takers, add, remove } }: { files: HandedFiles }): ReactNode {
  const accepts = takers[0]?.file
  if (!accepts) return null
  const hint = `Or drop ${accepts.most > 1 ? 'them' : 'it'} anywhere here. ${accepts.hint}`
  return (
    <div className="stack tight">
      <DropTarget onDrop={add} />
      <FileChooser accepts={accepts} hint={hint} onChoose={add} />
      {all.length > 0 && (
        <ul className="handed-files" aria-label="Files">
          {all.map((handed) => (
            <FileRow key={handed.id} handed={handed} onRemove={() => remove(({ id }) => id === handed.id)} />
          ))}
        </ul>
      )}
    </div>
  )
}
