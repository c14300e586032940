package jarlab;

import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import javax.tools.FileObject;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.JavaFileObject.Kind;
import javax.tools.StandardLocation;

/** Gives javac the machine's own class library, and the class path that the host holds. */
final class HostFiles implements JavaFileManager {
    private static final List<JdkModule> MODULES = Arrays.stream(new File(System.getProperty("java.home"), "modules").listFiles())
            .map(JdkModule::new)
            .toList();

    private static final class JdkModule implements Location {
        final File folder;

        JdkModule(File folder) {
            this.folder = folder;
        }

        @Override
        public String getName() {
            return folder.getName();
        }

        @Override
        public boolean isOutputLocation() {
            return false;
        }

        @Override
        public boolean isModuleOrientedLocation() {
            return false;
        }

        void list(String prefix, List<JavaFileObject> into) {
            String[] names = prefix.isEmpty() ? null : new File(folder, prefix).list();
            for (String name : names == null ? new String[0] : names) {
                if (name.endsWith(".class")) {
                    into.add(new HostFile.InJdk(folder.getPath(), prefix.concat(name.substring(0, name.lastIndexOf('.')))));
                }
            }
        }
    }

    @Override
    public Iterable<JavaFileObject> list(Location location, String packageName, Set<Kind> kinds, boolean recurse) {
        List<JavaFileObject> files = new ArrayList<>();
        String prefix = packageName.isEmpty() ? "" : packageName.replace('.', '/') + "/";
        if (!kinds.contains(Kind.CLASS)) {
            return files;
        }
        if (location instanceof JdkModule module) {
            module.list(prefix, files);
        } else if (location == StandardLocation.PLATFORM_CLASS_PATH) {
            for (JdkModule module : MODULES) {
                module.list(prefix, files);
            }
        } else if (location == StandardLocation.CLASS_PATH) {
            for (String name : Host.call("list", prefix)) {
                files.add(new HostFile.OnClassPath(name));
            }
        }
        return files;
    }

    @Override
    public Iterable<Set<Location>> listLocationsForModules(Location location) {
        return location == StandardLocation.SYSTEM_MODULES ? List.of(Set.copyOf(MODULES)) : List.of();
    }

    @Override
    public String inferModuleName(Location location) {
        return location.getName();
    }

    @Override
    public String inferBinaryName(Location location, JavaFileObject file) {
        return file.getName().replace('/', '.');
    }

    @Override
    public boolean hasLocation(Location location) {
        return location instanceof JdkModule
                || location == StandardLocation.SYSTEM_MODULES
                || location == StandardLocation.PLATFORM_CLASS_PATH
                || location == StandardLocation.CLASS_PATH
                || location == StandardLocation.CLASS_OUTPUT;
    }

    /** javac asks only for module descriptors by name. */
    @Override
    public JavaFileObject getJavaFileForInput(Location location, String className, Kind kind) {
        return location instanceof JdkModule module && kind == Kind.CLASS && className.equals("module-info")
                ? new HostFile.InJdk(module.folder.getPath(), className)
                : null;
    }

    @Override
    public JavaFileObject getJavaFileForOutput(Location location, String className, Kind kind, FileObject source) {
        return new HostFile.Output(className.replace('.', '/'), (HostFile.Source) source);
    }

    @Override
    public FileObject getFileForInput(Location location, String packageName, String relativeName) {
        return null;
    }

    @Override
    public FileObject getFileForOutput(Location location, String packageName, String relativeName, FileObject sibling) {
        throw new UnsupportedOperationException();
    }

    /** No processor or plugin of the project's can be found through it. */
    @Override
    public ClassLoader getClassLoader(Location location) {
        return ClassLoader.getPlatformClassLoader();
    }

    @Override
    public boolean isSameFile(FileObject one, FileObject other) {
        return one == other;
    }

    @Override
    public boolean handleOption(String current, Iterator<String> remaining) {
        return false;
    }

    @Override
    public int isSupportedOption(String option) {
        return -1;
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
}
