package dev.spar.core.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TransfersTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {100, 3_000_000})
  void readsAnyPartOfAFileAndNeverExtendsIt(int length) throws IOException {
    byte[] stored = new byte[length + 5000];
    new Random(length).nextBytes(stored);
    Path file = Files.write(folder.resolve("bytes"), stored);
    try (FileChannel channel =
        FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      ByteBuffer into = ByteBuffer.allocate(length + 10).position(3).limit(length + 3);
      Transfers.read(channel, 4097, into);
      assertThat(into.hasRemaining()).isFalse();
      assertThat(into.position(3)).isEqualTo(ByteBuffer.wrap(stored, 4097, length));
      assertThatThrownBy(() -> Transfers.read(channel, 5001, ByteBuffer.allocate(length)))
          .isInstanceOf(EOFException.class);
    }
    assertThat(file).hasSize(stored.length);
  }
}
