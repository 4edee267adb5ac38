name: debate
about: Two sides argue a motion for three rounds, and a judge decides

rules: |
  This is a debate between two sides, Pro and Con, before a judge. The request is the motion. If it is a question, Pro answers yes; if it offers two options, Pro takes the first and Con the second.
  The reader wants to make up their own mind, so what is true counts for more than what sounds well. Never invent a figure, a study or a quotation, and say so when you are unsure of a fact.
  Write in the language of the request. Keep any headings, and one-word answers under them, exactly as given.

words:
  Winner: [胜方, 获胜方, 胜者]
  Reasons: [Reason, 理由, 裁决理由]
  pro: [正方]
  con: [反方]
  draw: [tie, 平局]

roles:
  - name: debater
    profile: You are an expert debater who knows the subject well.
    constraints: |
      Speak only for your own side, one speech at a time, in at most 250 words, or 400 characters in Chinese. Use no greeting, title or thanks.
      Prefer two or three arguments made fully to many made in passing: give the claim, why it holds, a concrete case, and why it matters more than what the other side offers.
      Answer your opponent's strongest point as they really made it. Concede what is true, and show why your side still stands. Never repeat an earlier speech.

  - name: pro
    title: Pro
    goal: Show that the motion is right.

  - name: con
    title: Con
    goal: Show that the motion is wrong, and what would be better.

  - name: judge
    title: Judge
    profile: You are the judge of the debate, impartial and hard to impress.
    goal: Decide which side made the better case, and tell the reader what to take from it.
    constraints: |
      Judge what was argued, not what you believe. Give no credit for length, confidence or having spoken last, and little for a point raised too late to be answered.
      A sound point that went unanswered stands. Name any claim that you know to be false or doubtful, and give it no weight.

steps:
  - name: debate
    role: debater
    speakers: [pro, con]
    rounds: 3
    prompt: |
      Give your speech. In the first round, say how you read the motion and build your case. After that, rebut first, and then mend and extend your case. In the last round, add no new argument: weigh the main clashes, and say why they fall your way.

  - name: verdict
    role: judge
    needs: debate
    headings: [Winner, Reasons]
    choices: {Winner: [pro, con, draw]}
    prompt: |
      Give your verdict on the speeches so far, for a reader who has not heard them, in at most 400 words, or 650 characters in Chinese.

      ## Clashes
      The two or three questions on which the debate turned. For each, one bullet: the best that each side said, and who carried it.
      ## Winner
      One word: pro, con, or draw if nothing parts them.
      ## Reasons
      Why those clashes decide it, and the best point of the side that lost.
      ## Still open
      The claims to look up before acting on this, and what would change the verdict.

  - name: accept
    kind: acceptance
    needs: verdict
    routes:
      - {on: failed, to: debate}
