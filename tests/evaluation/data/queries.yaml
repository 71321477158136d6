# Model-written and model-labelled. The `test` split is not for tuning.
# `relevant` lists ids in notes.yaml.
- query: postgres version prod
  relevant:
  - pg-version
  kind: keywords
  split: dev
- query: db backup retention
  relevant:
  - pg-backups
  kind: keywords
  split: test
- query: rollback bad deploy
  relevant:
  - deploy-rollback
  kind: keywords
  split: dev
- query: canary traffic percentage
  relevant:
  - deploy-canary
  kind: keywords
  split: test
- query: staging data reset
  relevant:
  - deploy-staging
  kind: keywords
  split: dev
- query: terraform state bucket
  relevant:
  - tf-state
  kind: keywords
  split: test
- query: ssl cert expiry
  relevant:
  - infra-tls
  kind: keywords
  split: dev
- query: prod shell access
  relevant:
  - infra-bastion
  kind: keywords
  split: test
- query: js package manager
  relevant:
  - build-pnpm
  kind: keywords
  split: dev
- query: frontend build out of memory
  relevant:
  - build-heap
  kind: keywords
  split: test
- query: protobuf regenerate
  relevant:
  - build-proto
  kind: keywords
  split: dev
- query: flaky test policy
  relevant:
  - test-flaky
  kind: keywords
  split: test
- query: minimum coverage
  relevant:
  - test-coverage
  kind: keywords
  split: dev
- query: e2e framework
  relevant:
  - test-e2e
  kind: keywords
  split: test
- query: commit message convention
  relevant:
  - git-commits
  kind: keywords
  split: dev
- query: python formatter line length
  relevant:
  - code-lint
  kind: keywords
  split: test
- query: new feature toggle
  relevant:
  - code-flags
  kind: keywords
  split: dev
- query: PR size preference
  relevant:
  - pref-small-pr
  kind: keywords
  split: test
- query: api throttling limits
  relevant:
  - api-rate
  kind: keywords
  split: dev
- query: verify webhook signature
  relevant:
  - api-webhook-sign
  kind: keywords
  split: test
- query: jwt expiry
  relevant:
  - auth-token
  kind: keywords
  split: dev
- query: double charge incident
  relevant:
  - bill-double
  kind: keywords
  split: test
- query: gdpr delete recipient data
  relevant:
  - prod-erasure
  kind: keywords
  split: dev
- query: kafka partition key
  relevant:
  - queue-kafka
  kind: keywords
  split: test
- query: redis quote ttl
  relevant:
  - cache-quotes
  kind: keywords
  split: dev
- query: ups address too long
  relevant:
  - carrier-ups
  kind: keywords
  split: test
- query: pii logging
  relevant:
  - obs-pii
  kind: keywords
  split: dev
- query: oncall handover day
  relevant:
  - oncall-rotation
  kind: keywords
  split: test
- query: local dev setup
  relevant:
  - dev-setup
  kind: keywords
  split: dev
- query: postgres disk full outage
  relevant:
  - pg-disk-incident
  kind: keywords
  split: test
- query: v1 deprecation date
  relevant:
  - api-v1
  kind: keywords
  split: dev
- query: docker m1 mac geocoder
  relevant:
  - build-arm
  kind: keywords
  split: test
- query: postmortem template
  relevant:
  - oncall-postmortem
  kind: keywords
  split: dev
- query: aws region data residency
  relevant:
  - infra-region
  kind: keywords
  split: test
- query: zebra printer label dpi
  relevant:
  - carrier-zpl
  kind: keywords
  split: dev
- query: Why don't advisory locks work from the app?
  relevant:
  - pg-pooling
  kind: question
  split: dev
- query: How do I add an index without locking the table?
  relevant:
  - pg-index
  kind: question
  split: test
- query: What type should the id column of a new table be?
  relevant:
  - pg-uuid
  kind: question
  split: dev
- query: Can I deploy on a Friday?
  relevant:
  - deploy-friday
  kind: question
  split: test
- query: How do I get my change into production?
  relevant:
  - deploy-prod
  kind: question
  split: dev
- query: Is it ok to run terraform apply locally?
  relevant:
  - tf-apply
  kind: question
  split: test
- query: Where do I put a new API secret for my service?
  relevant:
  - infra-secrets
  kind: question
  split: dev
- query: How do I install a new Python library in this repo?
  relevant:
  - build-uv
  kind: question
  split: test
- query: Why is there no shell in the container?
  relevant:
  - build-base-image
  kind: question
  split: dev
- query: How do I run the tests for the API?
  relevant:
  - test-unit
  - test-integration
  kind: question
  split: test
- query: How should I mock the current time in a test?
  relevant:
  - test-clock
  kind: question
  split: dev
- query: How many reviewers does a billing PR need?
  relevant:
  - git-review
  kind: question
  split: test
- query: Should I use a float for prices?
  relevant:
  - code-money
  kind: question
  split: dev
- query: Am I allowed to push this branch?
  relevant:
  - pref-push
  kind: question
  split: test
- query: What happens when a customer's webhook endpoint is down?
  relevant:
  - api-webhook-retry
  kind: question
  split: dev
- query: Why don't we have GraphQL?
  relevant:
  - api-graphql
  kind: question
  split: test
- query: Which plans include single sign-on?
  relevant:
  - auth-sso
  kind: question
  split: dev
- query: When do invoices go out?
  relevant:
  - bill-invoice
  kind: question
  split: test
- query: What happens if a customer doesn't pay?
  relevant:
  - bill-dunning
  kind: question
  split: dev
- query: How do I reprocess messages from the dead letter queue?
  relevant:
  - queue-dlq
  kind: question
  split: test
- query: How far back do the logs go?
  relevant:
  - obs-logs
  kind: question
  split: dev
- query: What is our uptime target?
  relevant:
  - obs-slo
  kind: question
  split: test
- query: What should I do to start an incident?
  relevant:
  - oncall-declare
  kind: question
  split: dev
- query: Do we still use Redux?
  relevant:
  - web-state
  kind: question
  split: test
- query: Where can I see emails sent by my local stack?
  relevant:
  - dev-email
  kind: question
  split: dev
- query: Why are the revenue numbers in analytics out of date?
  relevant:
  - data-warehouse
  kind: question
  split: test
- query: Which IPs do carriers see when we call them?
  relevant:
  - infra-egress
  kind: question
  split: dev
- query: Should I rebase or squash when merging?
  relevant:
  - git-squash
  kind: question
  split: test
- query: How can I spin up an environment for my PR?
  relevant:
  - deploy-preview
  kind: question
  split: dev
- query: Are we planning an Android app?
  relevant:
  - prod-mobile
  kind: question
  split: test
- query: restored databases
  relevant:
  - pg-restore
  kind: inflected
  split: dev
- query: paginating lists
  relevant:
  - api-pagination
  kind: inflected
  split: test
- query: refunds approved
  relevant:
  - bill-refund
  kind: inflected
  split: dev
- query: reindexing searches
  relevant:
  - search-reindex
  kind: inflected
  split: test
- query: sampled tracing
  relevant:
  - obs-traces
  kind: inflected
  split: dev
- query: wrapped error
  relevant:
  - code-go-errors
  kind: inflected
  split: test
- query: rebalancing consumers
  relevant:
  - queue-rebalance
  kind: inflected
  split: dev
- query: naming branch
  relevant:
  - git-branches
  kind: inflected
  split: test
- query: reproducing bug
  relevant:
  - pref-bug-test
  kind: inflected
  split: dev
- query: evicted sessions
  relevant:
  - cache-eviction
  kind: inflected
  split: test
- query: invalidating caching
  relevant:
  - build-cache
  kind: inflected
  split: dev
- query: soft deletion
  relevant:
  - pg-soft-delete
  kind: inflected
  split: test
- query: '57014'
  relevant:
  - pg-timeout
  kind: identifier
  split: dev
- query: terminationGracePeriod
  relevant:
  - k8s-shutdown
  kind: identifier
  split: test
- query: VCR_RECORD_MODE
  relevant:
  - test-cassettes
  kind: identifier
  split: dev
- query: IMPORT_TOO_LARGE
  relevant:
  - prod-import
  kind: identifier
  split: test
- query: CarrierTimeoutError
  relevant:
  - carrier-dhl
  kind: identifier
  split: dev
- query: en.json
  relevant:
  - web-i18n
  kind: identifier
  split: test
- query: exit 137
  relevant:
  - k8s-oom
  kind: identifier
  split: dev
- query: Idempotency-Key
  relevant:
  - api-idempotency
  kind: identifier
  split: test
- query: slot_wal_keep
  relevant:
  - pg-disk-incident
  kind: identifier
  split: dev
- query: monthlyInvoices
  relevant:
  - bill-invoice
  kind: identifier
  split: test
- query: how verbose should my responses be
  relevant:
  - pref-brief
  kind: paraphrase
  split: dev
- query: color or colour
  relevant:
  - pref-british
  kind: paraphrase
  split: test
- query: christmas moratorium on platform work
  relevant:
  - deploy-freeze
  kind: paraphrase
  split: dev
- query: screen reader compliance
  relevant:
  - web-a11y
  kind: paraphrase
  split: test
- query: cheap preemptible VMs
  relevant:
  - infra-spot
  kind: paraphrase
  split: dev
- query: how long can prospects evaluate before paying
  relevant:
  - bill-trial
  kind: paraphrase
  split: test
- query: bot that bumps library versions
  relevant:
  - build-renovate
  kind: paraphrase
  split: dev
- query: avoid dual write between db and message broker
  relevant:
  - queue-outbox
  kind: paraphrase
  split: test
- query: monitoring fell over from high cardinality
  relevant:
  - obs-cardinality
  kind: paraphrase
  split: dev
- query: maximum throughput we have benchmarked
  relevant:
  - test-load
  kind: paraphrase
  split: test
- query: 郵便番号の保存形式
  relevant:
  - ja-postcode
  kind: cjk
  split: dev
- query: 报关需要什么材料
  relevant:
  - zh-customs
  kind: cjk
  split: test
- query: サポートは何時まで
  relevant:
  - ja-support
  kind: cjk
  split: dev
