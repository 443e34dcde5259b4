// One list behind the application menu, the shortcuts and the palette.

export interface Command {
  label: string
  /** `Mod` is Cmd on a Mac and Ctrl elsewhere. The first is the one that is shown. */
  keys: readonly string[]
  /** Holding the key down repeats it. Never so for a command that decides. */
  repeats?: boolean
  /** Its `Mod` key works in a text field too, where the others belong to the field. */
  whileTyping?: boolean
  /** Only its key runs it, never a menu or the palette: a decision is made while looking at the card. */
  keyOnly?: boolean
}

export const COMMANDS = {
  newJob: { label: 'New job', keys: ['N', 'Mod+N'], whileTyping: true },
  practice: { label: 'Try the practice job', keys: [] },
  palette: { label: 'Command palette', keys: ['Mod+K'], whileTyping: true },
  inbox: { label: 'Inbox', keys: ['Mod+1'], whileTyping: true },
  history: { label: 'History', keys: ['Mod+2'], whileTyping: true },
  routines: { label: 'Routines', keys: ['Mod+3'], whileTyping: true },
  timeSaved: { label: 'Time saved', keys: ['Mod+4'], whileTyping: true },
  settings: { label: 'Settings', keys: ['Mod+,'], whileTyping: true },
  lock: { label: 'Lock', keys: ['Mod+L'], whileTyping: true },
  signIn: { label: 'Sign in', keys: [] },
  nextJob: { label: 'Next job', keys: ['J', 'ArrowDown'], repeats: true },
  previousJob: { label: 'Previous job', keys: ['K', 'ArrowUp'], repeats: true },
  choose: { label: 'Choose an option', keys: ['1', '2', '3', '4', '5'], keyOnly: true },
  commit: { label: 'Commit', keys: ['Mod+Enter'], keyOnly: true },
  edit: { label: 'Edit', keys: ['E'] },
  sendBack: { label: 'Send back', keys: ['B'] },
  snooze: { label: 'Snooze', keys: ['S'] },
  reject: { label: 'Reject', keys: ['R'] },
  cancelJob: { label: 'Cancel job', keys: [] },
  undo: { label: 'Undo', keys: ['U', 'Mod+Z'] },
} as const satisfies Record<string, Command>

export type CommandId = keyof typeof COMMANDS
