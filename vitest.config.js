import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    globalSetup: "test/support/build-once.js",
    include: ["test/**/*.test.js"],
    reporters: ["default", "./test/support/count-reporter.js"],
    testTimeout: 60_000,
    hookTimeout: 180_000,
  },
});
