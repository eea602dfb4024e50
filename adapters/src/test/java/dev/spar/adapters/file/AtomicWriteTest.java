package dev.spar.adapters.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.spar.core.job.AccessPolicy;
import dev.spar.core.job.Job;
import dev.spar.core.job.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class AtomicWriteTest {
  @TempDir Path folder;

  private Job job(String setting) {
    Settings settings = new Settings(Map.of("spl.home", folder.toString(), setting, "2"));
    return new Job(settings, AccessPolicy.UNRESTRICTED, text -> {}, new ConcurrentHashMap<>());
  }

  @Test
  void aFailureLeavesTheOldContentAndNothingElse() throws IOException {
    Path path = Files.writeString(folder.resolve("a"), "old");
    AtomicWrite.Body failing =
        out -> {
          out.write(new byte[100_000]);
          throw new IOException("the disk is full");
        };
    try (Job job = job("spl.threads")) {
      DataFile file = DataFile.local(job, "a", null);
      assertThatThrownBy(() -> AtomicWrite.replace(file, failing))
          .hasMessageContaining("cannot write a: the disk is full");
      assertThatThrownBy(() -> AtomicWrite.append(file, failing))
          .hasMessageContaining("cannot write a");
      assertThat(path).hasContent("old");
      assertThat(folder.toFile().list()).containsExactly("a");
    }
  }

  @Test
  void anAppendCanPatchTheOldContent() throws IOException {
    Path path = Files.writeString(folder.resolve("a"), "1:x");
    try (Job job = job("spl.threads");
        AtomicWrite write = AtomicWrite.appending(DataFile.local(job, "a", null))) {
      write.lead(new byte[] {'!'}, new byte[] {','});
      write.patch(0, new byte[] {'2'});
      write.stream().write('y');
      write.commit();
    }
    assertThat(path).hasContent("2:x,y");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void replacingFollowsLinksAndKeepsPermissions() throws IOException {
    Path real = Files.writeString(folder.resolve("real"), "old");
    Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("rw-------"));
    Path link = Files.createSymbolicLink(folder.resolve("link"), Path.of("real"));
    try (Job job = job("spl.threads")) {
      AtomicWrite.replace(DataFile.local(job, "link", null), out -> out.write('x'));
    }
    assertThat(link).isSymbolicLink();
    assertThat(real).hasContent("x");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(real)))
        .isEqualTo("rw-------");
  }

  @Test
  void explainingWritesNothing() {
    try (Job job = job("spl.explain")) {
      AtomicWrite.replace(DataFile.local(job, "out/a", null), out -> out.write(new byte[100_000]));
      AtomicWrite.append(DataFile.local(job, "b", null), out -> out.write(1));
      assertThat(folder).isEmptyDirectory();
    }
  }

  @Test
  @EnabledIfSystemProperty(named = "user.name", matches = "root")
  void replacingKeepsTheOwnerAndTheGroup() throws IOException {
    Path path = Files.writeString(folder.resolve("a"), "old");
    Files.setAttribute(path, "unix:uid", 4321);
    Files.setAttribute(path, "unix:gid", 8765);
    try (Job job = job("spl.threads")) {
      AtomicWrite.replace(DataFile.local(job, "a", null), out -> out.write('x'));
    }
    assertThat(path).hasContent("x");
    assertThat(Files.readAttributes(path, "unix:uid,gid"))
        .isEqualTo(Map.of("uid", 4321, "gid", 8765));
  }

  @Test
  void aNameOfTheGreatestLengthTakesLongAppends() {
    String name = "n".repeat(255);
    try (Job job = job("spl.threads")) {
      AtomicWrite.append(DataFile.local(job, name, null), out -> out.write(new byte[100_000]));
    }
    assertThat(folder.resolve(name)).hasSize(100_000);
    assertThat(folder.toFile().list()).containsExactly(name);
  }

  @Test
  void aReaderThatMayNotWriteSeesNoHalfOfAnAppend() throws IOException {
    Path path = Files.writeString(folder.resolve("a"), "old,ne");
    Path journal = Files.writeString(AppendJournal.of(path), "new");
    Files.write(journal, AppendJournal.trailer(3, 1).array(), StandardOpenOption.APPEND);
    try (Job job = job("spl.explain");
        InputStream in = DataFile.local(job, "a", null).open()) {
      assertThat(in).hasContent("old");
    }
    assertThat(path).hasContent("old,ne");
  }
}
