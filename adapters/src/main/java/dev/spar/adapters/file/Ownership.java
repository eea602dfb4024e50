package dev.spar.adapters.file;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.attribute.PosixFilePermission.GROUP_EXECUTE;
import static java.nio.file.attribute.PosixFilePermission.GROUP_READ;
import static java.nio.file.attribute.PosixFilePermission.GROUP_WRITE;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_EXECUTE;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_READ;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_WRITE;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.AclFileAttributeView;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Who may use a file: its owner, group and permissions. */
final class Ownership {
  private static final Map<PosixFilePermission, PosixFilePermission> AS_OTHERS =
      Map.of(GROUP_READ, OTHERS_READ, GROUP_WRITE, OTHERS_WRITE, GROUP_EXECUTE, OTHERS_EXECUTE);

  private Ownership() {}

  /**
   * Gives a new file those of a model, if there is one, as far as the system lets this user. It
   * opens and closes the new file, so call it before locking that.
   */
  static void copy(Path model, Path made) throws IOException {
    PosixFileAttributeView posix =
        Files.getFileAttributeView(made, PosixFileAttributeView.class, NOFOLLOW_LINKS);
    AclFileAttributeView list = Files.getFileAttributeView(made, AclFileAttributeView.class);
    try {
      if (posix != null) {
        copy(Files.readAttributes(model, PosixFileAttributes.class), posix);
      } else if (list != null) {
        list.setAcl(Files.getFileAttributeView(model, AclFileAttributeView.class).getAcl());
      }
    } catch (NoSuchFileException noModel) {
      // It keeps what any new file gets.
    }
  }

  private static void copy(PosixFileAttributes model, PosixFileAttributeView made)
      throws IOException {
    PosixFileAttributes present = made.readAttributes();
    Set<PosixFilePermission> permissions = new HashSet<>(model.permissions());
    try {
      if (!present.group().equals(model.group())) {
        made.setGroup(model.group());
      }
    } catch (FileSystemException notAMember) {
      // This user's own group must not gain what was meant for the other.
      permissions.removeIf(
          right -> !model.permissions().contains(AS_OTHERS.getOrDefault(right, right)));
    }
    if (!present.permissions().equals(permissions)) {
      made.setPermissions(permissions);
    }
    try {
      if (!present.owner().equals(model.owner())) {
        made.setOwner(model.owner());
      }
    } catch (FileSystemException notPrivileged) {
      // Only a privileged user may give a file away.
    }
  }
}
