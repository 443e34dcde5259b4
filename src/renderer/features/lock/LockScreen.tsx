import './lock.css'
import { Lock, SquareTerminal } from 'lucide-react'
import type { ReactNode } from 'react'
import type { LockStatus } from '../../../../schemas/views.ts'
import { Placeholder } from '../../ui/Placeholder.tsx'
import { SignInForm } from './SignInForm.tsx'

export function LockScreen({ lock }: { lock: LockStatus }): ReactNode {
  return (
    <main className="whole-window lock-screen">
      {lock.hasPasscode ? (
        <Placeholder icon={Lock} title="Who Decides is locked">
          <p>Work goes on, and nothing is decided without you.</p>
          <SignInForm retryAt={lock.retryAt} label="Unlock" />
        </Placeholder>
      ) : (
        <Placeholder icon={SquareTerminal} title="Sign in from the terminal">
          <p>Open the link printed in the terminal where the console is running. Each link works once.</p>
          <p>
            For a new one, run <code>who-decides console --link</code> in another terminal, or in a clone{' '}
            <code>npm run cli -- console --link</code>.
          </p>
        </Placeholder>
      )}
    </main>
  )
}
