package engine

import "teamtui/agents/notice"

var (
	unknownKind      = notice.Define("unknown_kind", "The step %s is skipped, since this build has no kind %s.")
	turnStopped      = notice.Define("turn_stopped", "You stopped this turn.")
	tooManyCalls     = notice.Define("too_many_calls", "Paused: %v has made %d model calls in one turn. Go on, or tell it what to do.")
	stuckInLoop      = notice.Define("stuck_in_loop", "Paused: %v has made the same call %d times, with the same result. Go on, or tell it what to do.")
	costCapReached   = notice.Define("cost_cap_reached", "Paused: $%s is spent, and the cap is $%s. Going on doubles it, and /cap or --max-cost sets another.")
	tokenCapReached  = notice.Define("token_cap_reached", "Paused: %d uncached tokens are used, and the cap is %d. Going on doubles it, and /cap or --max-tokens sets another.")
	turnsLeftOut     = notice.Define("turns_left_out", "Earlier turns were left out to fit the model's window. The request and the approved documents stay word for word.")
	outputLeftOut    = notice.Define("output_left_out", "Old tool output was left out to fit the model's window.")
	tooLongToCompact = notice.Define("too_long_to_compact", "%v Even the request and the approved documents alone are too long; shorten them, or switch to a model with a larger window.")
	toolsOffered     = notice.Define("tools_offered", "Offered from the toolbox: %s.")
	sentBack         = notice.Define("sent_back", "Sent back:")
	stillNotRight    = notice.Define("still_not_right", "Sent back, and still not right:")

	handedBack     = notice.Define("handed_back", "Handed back to you: %v. Tell the team what to try, or change the files and check again.")
	teamRoundsUsed = notice.Define("team_rounds_used", "the team has had its %v")
	stepRoundsUsed = notice.Define("step_rounds_used", "%s still fails after %v by %v")
	disputeStands  = notice.Define("dispute_stands", "a test is still disputed after the ruling by %v")
	cannotMend     = notice.Define("cannot_mend", "a command still fails in a way that %v may be unable to mend")
	sameFailure    = notice.Define("same_failure", "the same failure came back from %s %d times, and %v has not fixed it")

	willBeSaved       = notice.Define("will_be_saved", "It will be saved as %s.")
	approvedWithEdits = notice.Define("approved_with_edits", "Approved with your edits.")
	workAccepted      = notice.Define("work_accepted", "You accepted the work.")
	outsideSandbox    = notice.Define("outside_sandbox", "This MCP tool runs outside the sandbox.")
	callInterrupted   = notice.Define("call_interrupted", "This call was interrupted and may have had its effect. Approve to make it again.")

	promisesBroken = notice.Define("promises_broken", "This machine cannot keep all of the sandbox's promises:")
	acceptExposure = notice.Define("accept_exposure", "Approve to accept that for this workspace (without a screen: --allow-exposed).")
	notStarted     = notice.Define("not_started", "%v Approve to try again, or reject to skip it.")
	cutShort       = notice.Define("cut_short", "This command was %v and may have done part of its work. Approve to run it again, or reject to skip it.")
	mayNotChange   = notice.Define("may_not_change", "The command may not change %s, so that is left out.")
	mayGrant       = notice.Define("may_grant", "The sandbox may have blocked a command; you can grant %s.")

	cannotWrite     = notice.Define("cannot_write", "Could not write %s. Approve to try again.")
	notWrittenYet   = notice.Define("not_written_yet", "Nothing was written yet: %s changed meanwhile.")
	bothMerged      = notice.Define("both_merged", "Both changes are now merged in %s.")
	bothConflict    = notice.Define("both_conflict", "They conflict in %s, where approving replaces what is on disk; see the diff.")
	leftAsTheyAre   = notice.Define("left_as_they_are", "Left as you have them, since they changed meanwhile: %s.")
	mergedWithEdits = notice.Define("merged_with_edits", "Merged with your edits: %s.")
	nothingKept     = notice.Define("nothing_kept", "Nothing was kept: %v.")
	keepingFiles    = notice.Define("keeping_files", "Keeping %s.")

	rewoundTo      = notice.Define("rewound_to", "Rewound. %v")
	filesRestored  = notice.Define("files_restored", "%v restored.")
	rewindMerged   = notice.Define("rewind_merged", "Merged with your later edits: %s.")
	rewindKept     = notice.Define("rewind_kept", "Left as you have them, since you changed the same lines: %s.")
	rewindLost     = notice.Define("rewind_lost", "Cannot be restored: %s.")
	pausedByRewind = notice.Define("paused_by_rewind", "Paused after the rewind.")
)
