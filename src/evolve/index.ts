export { tryProposal } from "./land.ts";
export { type Proposal, readProposal } from "./proposal.ts";
export { approvedRegression, approveRegression, DEFAULT_TIMEOUT_SECONDS, type Regression } from "./regression.ts";
export { changesOfRequest } from "./request.ts";
export { type ShadowResult, shadowTest } from "./shadow.ts";
export { findTestFiles } from "./test-files.ts";
