package dev.spar.adapters.parquet;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.spar.adapters.binary.ByteOutput;
import dev.spar.adapters.file.DataFile;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import io.airlift.compress.Compressor;
import io.airlift.compress.Decompressor;
import io.airlift.compress.MalformedInputException;
import io.airlift.compress.lz4.Lz4Compressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.snappy.SnappyCompressor;
import io.airlift.compress.zstd.ZstdCompressor;
import io.airlift.compress.zstd.ZstdDecompressor;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.parquet.format.CompressionCodec;

/** Compresses and expands pages. */
final class Codecs {
  private static final List<CompressionCodec> KNOWN =
      List.of(
          CompressionCodec.UNCOMPRESSED,
          CompressionCodec.SNAPPY,
          CompressionCodec.GZIP,
          CompressionCodec.ZSTD,
          CompressionCodec.LZ4_RAW);

  private Codecs() {}

  static CompressionCodec named(String name) {
    for (CompressionCodec codec : KNOWN) {
      if (codec.name().equalsIgnoreCase(name.strip())) {
        return codec;
      }
    }
    throw SplException.badArgument("there is no Parquet codec named " + name).hint(known());
  }

  static void requireKnown(CompressionCodec codec, DataFile file) {
    if (!KNOWN.contains(codec) && codec != CompressionCodec.LZ4) {
      throw new SplException(ErrorCode.UNSUPPORTED, file.name() + " is compressed with " + codec)
          .hint(known());
    }
  }

  private static String known() {
    return "Spar knows " + KNOWN.toString().toLowerCase(Locale.ROOT) + ".";
  }

  /** The rest of the buffer, expanded to exactly {@code size} bytes in the scratch space. */
  static ByteBuffer expand(CompressionCodec codec, ByteBuffer in, int size, PageBuffers scratch)
      throws IOException {
    if (codec == CompressionCodec.UNCOMPRESSED || size == 0) {
      return in;
    }
    int from = in.arrayOffset() + in.position();
    byte[] out = scratch.expanded(size);
    int length;
    if (codec == CompressionCodec.GZIP) {
      try (InputStream gzip =
          new GZIPInputStream(new ByteArrayInputStream(in.array(), from, in.remaining()), 8192)) {
        length = gzip.readNBytes(out, 0, size);
      }
    } else if (codec == CompressionCodec.SNAPPY) {
      length = Snappy.expand(in.array(), from, in.remaining(), out, size);
    } else if (codec == CompressionCodec.LZ4 && expandHadoopBlocks(in.slice(), out, size)) {
      length = size;
    } else {
      length = decompressor(codec).decompress(in.array(), from, in.remaining(), out, 0, size);
    }
    if (length != size) {
      throw new EOFException();
    }
    return ByteBuffer.wrap(out, 0, size).order(LITTLE_ENDIAN);
  }

  /**
   * Under the older name LZ4, Hadoop wrote blocks, each its expanded length and then pieces with
   * lengths of their own, while others wrote one bare piece. False if the bytes are not Hadoop's.
   */
  private static boolean expandHadoopBlocks(ByteBuffer in, byte[] out, int size) {
    int done = 0;
    try {
      while (in.hasRemaining()) {
        int end = done + Objects.checkIndex(in.getInt(), size - done + 1);
        while (done < end) {
          int length = Objects.checkIndex(in.getInt(), in.remaining() + 1);
          int from = in.arrayOffset() + in.position();
          done += new Lz4Decompressor().decompress(in.array(), from, length, out, done, end - done);
          in.position(in.position() + length);
        }
      }
    } catch (BufferUnderflowException | IndexOutOfBoundsException | MalformedInputException e) {
      return false;
    }
    return done == size;
  }

  private static Decompressor decompressor(CompressionCodec codec) {
    return codec == CompressionCodec.ZSTD ? new ZstdDecompressor() : new Lz4Decompressor();
  }

  static byte[] compress(CompressionCodec codec, ByteOutput page) throws IOException {
    if (codec == CompressionCodec.UNCOMPRESSED) {
      return page.toArray();
    }
    if (codec == CompressionCodec.GZIP) {
      ByteOutput out = new ByteOutput(page.size() / 2);
      try (OutputStream gzip = new GZIPOutputStream(out, 8192)) {
        gzip.write(page.array(), 0, page.size());
      }
      return out.toArray();
    }
    Compressor compressor =
        switch (codec) {
          case SNAPPY -> new SnappyCompressor();
          case ZSTD -> new ZstdCompressor();
          default -> new Lz4Compressor();
        };
    byte[] out = new byte[compressor.maxCompressedLength(page.size())];
    return Arrays.copyOf(
        out, compressor.compress(page.array(), 0, page.size(), out, 0, out.length));
  }
}
