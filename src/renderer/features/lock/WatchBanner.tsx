import { Eye } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { LockStatus } from '../../../../schemas/views.ts'
import { Button } from '../../ui/Button.tsx'
import { Notice } from '../../ui/Notice.tsx'
import { Sheet } from '../../ui/Sheet.tsx'
import { SignInForm } from './SignInForm.tsx'

export function WatchBanner({ lock }: { lock: LockStatus }): ReactNode {
  const [asking, setAsking] = useState(false)
  return (
    <aside className="banner" aria-label="Watch mode">
      <Notice tone="accent" icon={Eye} action={<Button command="signIn" onPress={() => setAsking(true)} />}>
        <strong>Watch mode.</strong> You can read everything, and change nothing.
      </Notice>
      {asking && (
        <Sheet title="Sign in to make changes" onClose={() => setAsking(false)}>
          <SignInForm retryAt={lock.retryAt} label="Sign in" />
        </Sheet>
      )}
    </aside>
  )
}
