package dev.spar.adapters.table;

/**
 * A row that is no record, and why.
 *
 * @param what such as "a title"
 */
public record Skipped(RawRow row, String what) {}
