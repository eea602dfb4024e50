package dev.spar.adapters.parquet;

import org.apache.parquet.format.CompressionCodec;

/** How a writer compresses values that have lengths of their own, and all others. */
public record Compression(CompressionCodec ofText, CompressionCodec ofNumbers) {}
