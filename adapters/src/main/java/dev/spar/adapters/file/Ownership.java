package dev.spar.adapters.file;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.AclFileAttributeView;
import java.util.Map;
import java.util.Objects;

/** Who may use a file: its owner, group and permissions. */
final class Ownership {
  /** As numbers, which spares a look-up of the names. */
  private static final String ATTRIBUTES = "unix:uid,gid,mode";

  private static final int PERMISSIONS = 0777;
  private static final int OF_GROUP = 0070;

  private Ownership() {}

  /**
   * Gives a new file those of a model, if there is one, as far as the system lets this user. It may
   * open and close the new file, so call it before locking that.
   */
  static void copy(Path model, Path made) throws IOException {
    try {
      if (made.getFileSystem().supportedFileAttributeViews().contains("unix")) {
        copy(Files.readAttributes(model, ATTRIBUTES), made);
        return;
      }
      AclFileAttributeView list = Files.getFileAttributeView(made, AclFileAttributeView.class);
      if (list != null) {
        list.setAcl(Files.getFileAttributeView(model, AclFileAttributeView.class).getAcl());
      }
    } catch (NoSuchFileException noModel) {
      // It keeps what any new file gets.
    }
  }

  private static void copy(Map<String, Object> model, Path made) throws IOException {
    Map<String, Object> present = Files.readAttributes(made, ATTRIBUTES, NOFOLLOW_LINKS);
    int mode = permissions(model);
    if (!tryCopy("gid", model, present, made)) {
      // This user's own group gets no more than everybody has.
      mode &= ~OF_GROUP | mode << 3;
    }
    if (mode != permissions(present)) {
      Files.setAttribute(made, "unix:mode", mode, NOFOLLOW_LINKS);
    }
    tryCopy("uid", model, present, made); // Only a privileged user may give a file away.
  }

  private static int permissions(Map<String, Object> attributes) {
    return (Integer) Objects.requireNonNull(attributes.get("mode")) & PERMISSIONS;
  }

  private static boolean tryCopy(
      String name, Map<String, Object> model, Map<String, Object> present, Path made)
      throws IOException {
    try {
      if (!Objects.equals(model.get(name), present.get(name))) {
        Files.setAttribute(made, "unix:" + name, model.get(name), NOFOLLOW_LINKS);
      }
      return true;
    } catch (FileSystemException notAllowed) {
      return false;
    }
  }
}
