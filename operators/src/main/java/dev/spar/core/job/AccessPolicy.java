package dev.spar.core.job;

import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a script may reach. All file, network and process access asks here first.
 *
 * @param root the folder to which files are confined, links resolved; null for none
 * @param withheld files under the root that hold secrets, and so count as outside it
 */
public record AccessPolicy(@Nullable Path root, Set<Permission> permissions, List<Path> withheld) {
  public static final AccessPolicy UNRESTRICTED =
      new AccessPolicy(null, EnumSet.allOf(Permission.class));

  public enum Permission {
    WRITE("write files"),
    PROCESSES("start processes"),
    JAVA("call Java methods"),
    NETWORK("make network requests"),
    JDBC_URLS("connect to a database by URL");

    private final String action;

    Permission(String action) {
      this.action = action;
    }
  }

  public AccessPolicy(@Nullable Path root, Set<Permission> permissions) {
    this(root, permissions, List.of());
  }

  public void require(Permission permission) {
    if (!permissions.contains(permission)) {
      throw new SplException(
          ErrorCode.ACCESS_DENIED, "scripts may not " + permission.action + " here");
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
      for (Path secret : withheld) {
        if (existing != null && Files.exists(secret) && Files.isSameFile(existing, secret)) {
          return false;
        }
      }
      return existing != null && existing.toRealPath().startsWith(root.toRealPath());
    } catch (IOException danglingLink) {
      return false;
    }
  }
}
