package dev.spar.core.job;

import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a script may reach. All file, network and process access asks here first.
 *
 * @param root the folder to which files are confined, links resolved; null for none
 * @param withheld files and folders under the root that hold secrets, and so count as outside it
 * @param folders the parts of the root that may be used; null for all of it
 * @param remoteFolders the URLs, such as {@code s3://bucket/sales}, under which other stores may be
 *     used; null for any
 * @param readsOnly whether databases may only be read. Files go by {@link Permission#WRITE}
 */
public record AccessPolicy(
    @Nullable Path root,
    Set<Permission> permissions,
    List<Path> withheld,
    @Nullable List<Path> folders,
    @Nullable List<String> remoteFolders,
    boolean readsOnly) {
  public static final AccessPolicy UNRESTRICTED =
      new AccessPolicy(null, EnumSet.allOf(Permission.class));

  public enum Permission {
    WRITE("write files"),
    PROCESSES("start processes"),
    JAVA("call Java methods"),
    NETWORK("make network requests"),
    JDBC_URLS("connect to a database by URL"),
    OBJECT_STORAGE("use object storage such as S3"),
    CONNECTORS("use connectors such as those for MongoDB and Kafka"),
    CLUSTER("use a cluster");

    private final String action;

    Permission(String action) {
      this.action = action;
    }
  }

  public AccessPolicy(@Nullable Path root, Set<Permission> permissions) {
    this(root, permissions, List.of(), null, null, false);
  }

  /**
   * With only some folders in reach, given relative to the root. Without remote ones, other stores
   * stay in reach only if the whole root does.
   *
   * @param scratch where others spill, which is withheld unless one of the folders lies in it
   */
  public AccessPolicy narrowedTo(List<Path> parts, List<String> remoteParts, Path scratch) {
    Path top = confinement();
    List<Path> kept = parts.stream().map(part -> top.resolve(part).normalize()).toList();
    List<Path> hidden = new ArrayList<>(withheld);
    if (kept.stream().noneMatch(folder -> folder.startsWith(scratch))) {
      hidden.add(scratch);
    }
    remoteParts.forEach(this::requireRemote);
    List<String> remote =
        remoteParts.isEmpty() && kept.contains(top) ? remoteFolders : List.copyOf(remoteParts);
    return new AccessPolicy(top, permissions, hidden, kept, remote, readsOnly);
  }

  public AccessPolicy readOnly() {
    return new AccessPolicy(confinement(), Set.of(), withheld, folders, remoteFolders, true);
  }

  private Path confinement() {
    if (root == null) {
      throw new IllegalStateException("call confinedTo first");
    }
    return root;
  }

  public void require(Permission permission) {
    if (!permissions.contains(permission)) {
      throw new SplException(
          ErrorCode.ACCESS_DENIED, "scripts may not " + permission.action + " here");
    }
  }

  /**
   * Some stores follow {@code ..} in a key. The failure leaves out the URL, which may hold a
   * secret.
   */
  public void requireRemote(String url) {
    if (remoteFolders != null
        && (List.of(url.split("[/\\\\]")).contains("..")
            || remoteFolders.stream()
                .noneMatch(
                    folder ->
                        (url + "/").startsWith(folder.endsWith("/") ? folder : folder + "/")))) {
      throw new SplException(
          ErrorCode.ACCESS_DENIED, "the URL is outside the folders that scripts may use here");
    }
  }

  /** Whether SQL must stay inside its database. It need not if a script may open any by URL. */
  public boolean confinesDatabases() {
    return root != null && !permissions.contains(Permission.JDBC_URLS);
  }

  /** Whether an absolute, normalised path lies inside the root once its links are followed. */
  public boolean allows(Path path) {
    if (root == null) {
      return true;
    }
    Path existing = path;
    while (existing != null && !Files.exists(existing, LinkOption.NOFOLLOW_LINKS)) {
      existing = existing.getParent();
    }
    try {
      if (existing == null) {
        return false;
      }
      Path real = existing.toRealPath().resolve(existing.relativize(path));
      for (Path secret : withheld) {
        if (Files.isRegularFile(secret)
            ? Files.isSameFile(existing, secret)
            : isWithin(real, secret)) {
          return false;
        }
      }
      return isWithin(real, root)
          && (folders == null || folders.stream().anyMatch(folder -> isWithin(real, folder)));
    } catch (IOException danglingLink) {
      return false;
    }
  }

  /** Whether moving or deleting a folder would take something withheld with it. */
  public boolean holdsSecret(Path folder) {
    return withheld.stream().anyMatch(secret -> isWithin(resolved(secret), folder));
  }

  /** A real path starts only with other real paths, so a match needs no look at the disk. */
  private static boolean isWithin(Path real, Path place) {
    return real.startsWith(place) || real.startsWith(resolved(place));
  }

  /** With its links followed as far as it exists. */
  private static Path resolved(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException absent) {
      Path absolute = path.toAbsolutePath().normalize();
      Path parent = absolute.getParent();
      return parent == null ? absolute : resolved(parent).resolve(absolute.getFileName());
    }
  }
}
